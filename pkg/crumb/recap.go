package crumb

import (
	"fmt"
	"slices"
	"time"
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
