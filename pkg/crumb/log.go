package crumb

import (
	"fmt"
	"slices"
	"time"
)

// LogEntry is one write, and all that it changed.
type LogEntry struct {
	// Op names it, for undo.
	Op    string    `json:"op"`
	At    time.Time `json:"at"`
	Actor string    `json:"actor"`
	// Undoes is the op that it took back, and Undone says that it has been taken back itself.
	Undoes string   `json:"undoes,omitempty"`
	Undone bool     `json:"undone,omitempty"`
	Issues []Edited `json:"issues"`
}

// Edited is what one write did to one issue, or to a memory.
type Edited struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Changes []Edit `json:"changes"`
}

// Edit is one change. "" is no value.
type Edit struct {
	// Field is the key of a view's field, or one of the names below.
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// The things that an issue has any number of. An Edit adds one with New, or takes one away with Old.
const (
	EditLabel      = "label"
	EditDependency = "dependency"
	EditComment    = "comment"
	EditPhase      = "phase"
	EditGate       = "gate"
)

// The edits that are to no field.
const (
	// EditIssue is how an issue began or lost its text: created, imported or erased.
	EditIssue = "issue"
	// EditMemory has the text of a memory.
	EditMemory = "memory"
)

// Recap is the result of report: what has happened since a time, and what is stuck now.
type Recap struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Closed   []Brief   `json:"closed"`
	Started  []Brief   `json:"started"`
	Filed    []Brief   `json:"filed"`
	Reworked []Brief   `json:"reworked"`
	Stuck    []Brief   `json:"stuck"`
	// Epics has a row for each epic in which work was done, and one with no id for the work outside any.
	Epics []Effort `json:"epics"`
	Total Effort   `json:"total"`
	// Markdown is all of that as text, if it was asked for.
	Markdown string `json:"markdown,omitempty"`
}

// Section is one of a Recap's lists.
type Section struct {
	Name   string
	Issues []Brief
}

// Sections returns the lists that are not empty, with what needs a person first.
func (r *Recap) Sections() []Section {
	all := []Section{{"Stuck", r.Stuck}, {"Closed", r.Closed}, {"Reworked", r.Reworked}, {"Started", r.Started}, {"Filed", r.Filed}}
	return slices.DeleteFunc(all, func(s Section) bool { return len(s.Issues) == 0 })
}

// Summary counts the lists.
func (r *Recap) Summary() string {
	return fmt.Sprintf("%d closed, %d started, %d filed, %d reworked, %d stuck", len(r.Closed), len(r.Started), len(r.Filed), len(r.Reworked), len(r.Stuck))
}

// Effort is what went into some issues.
type Effort struct {
	ID     string `json:"id,omitempty"`
	Title  string `json:"title,omitempty"`
	Closed int    `json:"closed"`
	// Seconds is how long they were in progress, added up.
	Seconds int64   `json:"seconds"`
	CostUSD float64 `json:"cost_usd"`
	Tokens  int64   `json:"tokens"`
}

// Time spells Seconds for people.
func (e Effort) Time() string {
	switch {
	case e.Seconds < 60:
		return fmt.Sprintf("%ds", e.Seconds)
	case e.Seconds < 3600:
		return fmt.Sprintf("%dm", e.Seconds/60)
	}
	return fmt.Sprintf("%dh %02dm", e.Seconds/3600, e.Seconds/60%60)
}

// Holdups is the result of blockers.
type Holdups struct {
	Issue Brief `json:"issue"`
	// Remaining counts the issues that must be finished before it can be.
	Remaining int `json:"remaining"`
	// Roots hold something up and wait for no other issue. Those that free the most come first.
	Roots []Root `json:"roots"`
	// Chain is the longest run of issues that must be finished one after another. It ends with the issue itself.
	Chain []Brief `json:"chain"`
}

// Root is a root cause.
type Root struct {
	Brief
	// Why says how it stands, in words.
	Why string `json:"why"`
	// Unblocks counts the remaining issues that cannot start before it is finished, and the issue itself if that cannot.
	Unblocks int `json:"unblocks"`
}

// LabelCount is a label, and how many issues have it.
type LabelCount struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}
