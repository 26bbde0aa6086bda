// Package rpc is the API of Crumbs: its operations, their params and results,
// the framing on the socket, and a client.
//
//	client, err := rpc.Open(".")
//	...
//	views, err := rpc.Ready.Call(ctx, client, &rpc.ReadyParams{})
//
// Each operation is one row of the table in methods.go. The dispatcher, the
// client, the OpenRPC document and the MCP tools all come from that table, and
// cr's flags come from the tags on the params. No rule about issues is here.
package rpc

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// API is every operation. It has one implementation, which runs in the daemon
// or in the caller's own process.
type API interface {
	// Permit is asked before each of the others, and refuses what the caller's role may not do.
	Permit(ctx context.Context, op *Op, params any) error

	Ready(context.Context, *ReadyParams) (Encoded[[]crumb.View], error)
	List(context.Context, *ListParams) (Encoded[[]crumb.View], error)
	Show(context.Context, *ShowParams) (Encoded[OneOrMany[crumb.Detail]], error)
	Blocked(context.Context, *Filter) (Encoded[[]crumb.View], error)
	Stuck(context.Context, *Filter) (Encoded[[]crumb.View], error)
	Next(context.Context, *NextParams) (NextResult, error)
	Workflow(context.Context, *NoParams) ([]crumb.Workflow, error)
	Transcript(context.Context, *TranscriptParams) (TranscriptResult, error)
	Children(context.Context, *ChildrenParams) (Encoded[[]crumb.View], error)
	Tree(context.Context, *TreeParams) (Encoded[[]crumb.Branch], error)
	Progress(context.Context, *ViewParams) (Encoded[crumb.View], error)
	CloseEligible(context.Context, *Filter) (Encoded[[]crumb.View], error)
	Search(context.Context, *SearchParams) (Encoded[[]crumb.View], error)
	Stats(context.Context, *NoParams) (crumb.Stats, error)
	DepList(context.Context, *IssueParams) (DepListResult, error)
	DepTree(context.Context, *ViewParams) (Encoded[[]crumb.Branch], error)
	CommentList(context.Context, *IssueParams) ([]crumb.Comment, error)
	History(context.Context, *HistoryParams) ([]crumb.HistoryEntry, error)
	Log(context.Context, *LogParams) ([]crumb.LogEntry, error)
	Report(context.Context, *ReportParams) (crumb.Recap, error)
	Blockers(context.Context, *IssueParams) (crumb.Holdups, error)
	LabelList(context.Context, *LabelListParams) ([]crumb.LabelCount, error)
	PhaseHistory(context.Context, *IssueParams) ([]crumb.PhaseRecord, error)
	LastVerdict(context.Context, *IssueParams) (*crumb.LastVerdict, error)
	Graph(context.Context, *GraphParams) (Diagram, error)
	Prime(context.Context, *NoParams) (Briefing, error)
	Memories(context.Context, *NoParams) ([]crumb.Memory, error)
	Where(context.Context, *NoParams) (WhereResult, error)
	Version(context.Context, *NoParams) (VersionResult, error)
	Export(context.Context, *ExportParams) (Encoded[[]codec.Raw], error)
	Audit(context.Context, *AuditParams) (crumb.Report, error)
	Doctor(context.Context, *DoctorParams) (crumb.Report, error)

	Create(context.Context, *CreateParams) (Encoded[crumb.View], error)
	Update(context.Context, *UpdateParams) (Encoded[OneOrMany[crumb.View]], error)
	Close(context.Context, *CloseParams) (Encoded[CloseResult], error)
	Reopen(context.Context, *IssuesParams) (Encoded[OneOrMany[crumb.View]], error)
	Delete(context.Context, *IssuesParams) (Encoded[OneOrMany[crumb.View]], error)
	Undo(context.Context, *UndoParams) (crumb.LogEntry, error)
	Rename(context.Context, *RenameParams) (Encoded[crumb.View], error)
	LabelAdd(context.Context, *LabelParams) (Encoded[OneOrMany[crumb.View]], error)
	LabelRemove(context.Context, *LabelParams) (Encoded[OneOrMany[crumb.View]], error)
	Defer(context.Context, *DeferParams) (Encoded[OneOrMany[crumb.View]], error)
	Erase(context.Context, *EraseParams) (EraseResult, error)
	Claim(context.Context, *ClaimParams) (Encoded[crumb.View], error)
	Release(context.Context, *ReleaseParams) (Encoded[OneOrMany[crumb.View]], error)
	Heartbeat(context.Context, *HeartbeatParams) (Encoded[crumb.View], error)
	Retry(context.Context, *RetryParams) (Encoded[OneOrMany[crumb.View]], error)
	DepAdd(context.Context, *DepAddParams) (crumb.Dependency, error)
	DepRemove(context.Context, *DepParams) ([]crumb.Dependency, error)
	CommentAdd(context.Context, *CommentParams) (crumb.Comment, error)
	Remember(context.Context, *RememberParams) (crumb.Memory, error)
	Forget(context.Context, *ForgetParams) (crumb.Memory, error)
	PhaseStart(context.Context, *PhaseParams) (crumb.PhaseRecord, error)
	PhaseComplete(context.Context, *PhaseParams) (crumb.PhaseRecord, error)
	PhaseFail(context.Context, *PhaseParams) (crumb.PhaseRecord, error)

	Page(context.Context, *PageParams) (Encoded[PageResult], error)
	Lanes(context.Context, *LanesParams) (Encoded[LanesResult], error)
	DepGraph(context.Context, *DepGraphParams) (DepGraphResult, error)
	Timeline(context.Context, *TimelineParams) (TimelineResult, error)
	Totals(context.Context, *TotalsParams) (TotalsResult, error)
	AssigneeList(context.Context, *NoParams) ([]Assignee, error)

	Wait(context.Context, *WaitParams) (Encoded[[]crumb.View], error)
	Subscribe(context.Context, *SubscribeParams) (Subscription, error)
}

// Caller reaches the API. Code that holds one cannot tell whether a daemon is behind it.
type Caller interface {
	// Call runs an operation and returns its result as JSON. An error from the API is a *crumb.Error.
	Call(ctx context.Context, op *Op, params any) (JSON, error)
	// Subscribe starts a stream of changes, which ends with ctx.
	Subscribe(ctx context.Context, params *SubscribeParams) (Subscription, error)
}

// Local is the Caller for an API in this process.
type Local struct{ API API }

// Call implements Caller.
func (l Local) Call(ctx context.Context, op *Op, params any) (JSON, error) {
	if err := l.API.Permit(ctx, op, params); err != nil {
		return nil, crumb.AsError(err)
	}
	result, err := op.invoke(ctx, l.API, params)
	if err != nil {
		return nil, crumb.AsError(err)
	}
	return result, nil
}

// Subscribe implements Caller.
func (l Local) Subscribe(ctx context.Context, params *SubscribeParams) (Subscription, error) {
	if err := l.API.Permit(ctx, Subscribe.Op, params); err != nil {
		return Subscription{}, crumb.AsError(err)
	}
	return l.API.Subscribe(ctx, params)
}
