package rpc

import "github.com/crumbs-tracker/crumbs/pkg/crumb"

// Rehearsal lets a write be tried out.
type Rehearsal struct {
	DryRun bool `json:"dry_run,omitempty" help:"Check it and say what it would do, and change nothing."`
}

// IsDryRun is asked of the params that embed a Rehearsal.
func (r *Rehearsal) IsDryRun() bool { return r.DryRun }

// LogParams are the params of log.
type LogParams struct {
	ID    string       `json:"id,omitempty" arg:"" optional:"" help:"Keep the writes to this issue and its descendants."`
	Since *crumb.Since `json:"since,omitempty" placeholder:"WHEN" group:"Filters" help:"Keep the writes since then: 2h, 1w, yesterday, monday or a date."`
	By    crumb.List   `json:"by,omitzero" sep:"none" placeholder:"ACTOR" group:"Filters" help:"Keep the writes of these actors; @me is you."`
	Criteria
	Limit int `json:"limit,omitempty" short:"n" placeholder:"N" help:"Return at most this many writes; 0 means all."`
}

// ReportParams are the params of report.
type ReportParams struct {
	Since  *crumb.Since `json:"since,omitempty" placeholder:"WHEN" group:"Filters" help:"Where it starts: 1d (the default), 1w, monday or a date."`
	Format string       `json:"format,omitempty" help:"text (the default), or md for Markdown."`
	Criteria
}

// HistoryParams are the params of history.
type HistoryParams struct {
	IssueParams
	Diff bool `json:"diff,omitempty" help:"Show each edit of a text as a diff."`
}

// UndoParams are the params of undo.
type UndoParams struct {
	Op    string `json:"op,omitempty" arg:"" optional:"" help:"The write, as log names it. Without it, your last that is not undone, and is not an undo."`
	Force bool   `json:"force,omitempty" help:"Go ahead where the write that it amounts to would need --force. A later change is never overwritten."`
	Rehearsal
	Write
}

// RenameParams are the params of rename.
type RenameParams struct {
	IssueParams
	New string `json:"new" arg:"" help:"Its new id."`
	Projection
	Write
}

// LabelParams are the params of label.add and label.remove.
type LabelParams struct {
	Targets `kong:"-"`
	Label   crumb.List `json:"label" kong:"-" help:"The labels."`
	Rehearsal
	Projection
	Write
}

// LabelListParams are the params of label.list.
type LabelListParams struct {
	ID string `json:"id,omitempty" arg:"" optional:"" help:"List this issue's labels only."`
}

// DeferParams are the params of defer.
type DeferParams struct {
	Targets `kong:"-"`
	When    *crumb.Date `json:"when" kong:"-" help:"They are not ready before this: a date, tomorrow, a weekday, +2d or +6mo."`
	Rehearsal
	Projection
	Write
}
