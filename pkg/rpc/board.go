package rpc

import (
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Selection chooses issues by their fields and their text.
type Selection struct {
	Criteria
	Words  crumb.List `json:"words,omitzero" sep:"none" placeholder:"WORD" help:"Keep issues that have all these words, as search does."`
	NoEpic bool       `json:"no_epic,omitempty" help:"Keep issues that are in no epic."`
}

// Window is a part of a list.
type Window struct {
	Offset int `json:"offset,omitempty" placeholder:"N" help:"Pass over this many."`
	Limit  int `json:"limit,omitempty" short:"n" placeholder:"N" help:"Return at most this many; the default is 100."`
}

// PageParams are the params of page.
type PageParams struct {
	Selection
	All     bool       `json:"all,omitempty" help:"Include closed issues."`
	Stage   string     `json:"stage,omitempty" help:"Keep one column of the board: ready, in_progress, in_review, blocked or done."`
	Stuck   bool       `json:"stuck,omitempty" help:"Keep issues that are stuck."`
	Working bool       `json:"working,omitempty" help:"Keep issues that are in progress or in review, those that someone holds first."`
	Sort    string     `json:"sort,omitempty" placeholder:"KEY" help:"Order as list does."`
	Reverse bool       `json:"reverse,omitempty" short:"r" help:"Reverse the order."`
	Tree    bool       `json:"tree,omitempty" help:"Put each issue under its ancestors. A branch comes where its first issue would."`
	Fold    crumb.List `json:"fold,omitempty" placeholder:"ID,…" help:"With --tree, leave out what is below these issues."`
	Window
	Projection
}

// PageResult is the result of page.
type PageResult struct {
	// Total counts the rows of the whole list. A search counts only a little past its page, and then sets More.
	Total int         `json:"total"`
	More  bool        `json:"more"`
	Rows  []crumb.Row `json:"rows"`
}

// LanesParams are the params of lanes.
type LanesParams struct {
	Selection
	Cards int `json:"cards,omitempty" placeholder:"N" help:"Give the first N issues of each lane at each stage."`
	Window
	Projection
}

// LanesResult is the result of lanes.
type LanesResult struct {
	// Columns add up all lanes.
	Columns []Column `json:"columns"`
	// Depths has, for every lane and not only those returned, the number of issues at its fullest stage.
	Depths []int  `json:"depths"`
	Lanes  []Lane `json:"lanes"`
}

// Column counts the issues at one stage.
type Column struct {
	Stage crumb.Stage `json:"stage"`
	Total int         `json:"total"`
}

// Lane is the work of one epic or, with a null Epic, the work that is in none.
type Lane struct {
	Epic *Headline `json:"epic"`
	// Totals has a count for each column, and Cards the first issues of them all.
	Totals []int       `json:"totals"`
	Cards  []crumb.Row `json:"cards"`
}

// Assignee is a name that issues are assigned to.
type Assignee struct {
	Name       string `json:"name"`
	Unfinished int    `json:"unfinished"`
	Closed     int    `json:"closed"`
}

// DepGraphParams are the params of dep.graph.
type DepGraphParams struct {
	ID   string `json:"id,omitempty" arg:"" optional:"" help:"Give the issues that graph draws for this one. Without it, the unfinished issues that wait or are waited for."`
	Most int    `json:"most,omitempty" placeholder:"N" help:"Past this many issues, fold them into their ancestors; 0 means never."`
}

// DepGraphResult is the result of dep.graph.
type DepGraphResult struct {
	Nodes []GraphNode `json:"nodes"`
	Links []GraphLink `json:"links"`
	// Chain has the ids of the nodes on the longest chain of waiting, from the first to be done.
	Chain []string `json:"chain"`
}

// GraphNode is an issue in a graph.
type GraphNode struct {
	ID     string       `json:"id"`
	Title  string       `json:"title"`
	Type   crumb.Type   `json:"issue_type"`
	Status crumb.Status `json:"status"`
	Stage  *crumb.Stage `json:"stage"`
	// Folded counts the issues below it that it stands for.
	Folded int `json:"folded"`
}

// GraphLink says that one issue is to be finished before another: a blocker before what it blocks, or a child before its parent.
// One of a type that cannot wait only leads from an issue to another that names it.
type GraphLink struct {
	First string        `json:"first"`
	Next  string        `json:"next"`
	Type  crumb.DepType `json:"type"`
}

// TimelineParams are the params of timeline.
type TimelineParams struct {
	Criteria
	Last crumb.Duration `json:"last,omitempty" placeholder:"D" help:"Look back this far, such as 6h or 2w. Without it, from the first issue to the latest activity."`
}

// TimelineResult is the result of timeline.
type TimelineResult struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Points are evenly spaced from From to To.
	Points []Point `json:"points"`
	Tracks []Track `json:"tracks"`
}

// Point is how things stood at one time. Filed and Closed count from the project's start, and the others from the timeline's.
type Point struct {
	At     time.Time `json:"at"`
	Filed  int       `json:"filed"`
	Closed int       `json:"closed"`
	// Reworked counts the reviews that asked for changes, and Failed the phases that failed.
	Reworked int     `json:"reworked"`
	Failed   int     `json:"failed"`
	CostUSD  float64 `json:"cost_usd"`
}

// Track is work that one actor did in turn. An actor who held several issues at once has several.
type Track struct {
	// Actor is "" for issues that were closed with no claim and no assignee.
	Actor string `json:"actor"`
	Spans []Span `json:"spans"`
}

// Span is a claim on an issue, or the moment at which one was closed without a claim.
type Span struct {
	ID    string    `json:"id"`
	Title string    `json:"title"`
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	// Outcome is closed, released or, for a claim that stands, held.
	Outcome string `json:"outcome"`
	// Reworked counts the reviews within it that asked for changes.
	Reworked int `json:"reworked"`
	// Others counts the spans that were merged into it, being too short to tell apart.
	Others int `json:"others"`
}

// TotalsParams are the params of totals. Their window is on the epics.
type TotalsParams struct {
	Since *crumb.Since `json:"since,omitempty" placeholder:"WHEN" group:"Filters" help:"Where it starts: 1d (the default), 1w, monday or a date."`
	Criteria
	Window
}

// TotalsResult is the result of totals: a Recap that counts the issues which that would list.
type TotalsResult struct {
	Closed     int            `json:"closed"`
	Started    int            `json:"started"`
	Filed      int            `json:"filed"`
	Reworked   int            `json:"reworked"`
	Epics      []crumb.Effort `json:"epics"`
	EpicsTotal int            `json:"epics_total"`
	Total      crumb.Effort   `json:"total"`
}
