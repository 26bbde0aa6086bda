package rpc

import (
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// The help tags describe a param in cr's help, in the OpenRPC document and to
// MCP clients. The other tags are kong's, and shape the command line.

// NoParams is for a method that takes none.
type NoParams struct{}

// Projection trims the views in a result.
type Projection struct {
	Fields crumb.List `json:"fields,omitempty" placeholder:"F,…" help:"Return only these fields of each issue, as JSON."`
}

// Trim returns the projection of the params that embed it.
func (p *Projection) Trim() *Projection { return p }

// IssueParams names one issue.
type IssueParams struct {
	ID string `json:"id" arg:"" help:"The issue's id."`
}

// Targets names one issue or several.
type Targets struct {
	ID  string   `json:"id,omitempty" kong:"-" help:"The issue's id."`
	IDs []string `json:"ids,omitempty" arg:"" name:"id" help:"The issues' ids."`
}

// All returns the ids, each once.
func (t Targets) All() []string {
	all := make([]string, 0, len(t.IDs)+1)
	seen := map[string]bool{}
	for _, id := range slices.Concat([]string{t.ID}, t.IDs) {
		if id != "" && !seen[id] {
			seen[id], all = true, append(all, id)
		}
	}
	return all
}

// ReadyParams are the params of ready.
type ReadyParams struct {
	IncludeEpics bool   `json:"include_epics,omitempty" help:"Count epics as work."`
	ClaimableBy  string `json:"claimable_by,omitempty" kong:"-" help:"List instead all that claim --next could give to this actor, in the order in which it would. It counts the assignees that the filter names as that actor."`
	Sort         string `json:"sort,omitempty" placeholder:"KEY" help:"Order by priority (the default), impact (what unblocks the most), created, updated or id."`
	Filter
}

// ByImpact reports whether that is the order asked for.
func (p *ReadyParams) ByImpact() bool { return strings.EqualFold(p.Sort, "impact") }

// ListParams are the params of list.
type ListParams struct {
	All     bool   `json:"all,omitempty" help:"Include closed issues."`
	Sort    string `json:"sort,omitempty" placeholder:"KEY" help:"Order by priority (the default), impact (what unblocks the most), created (oldest first), updated (latest activity first) or id."`
	Reverse bool   `json:"reverse,omitempty" short:"r" help:"Reverse the order."`
	Filter
}

// ByImpact reports whether that is the order asked for.
func (p *ListParams) ByImpact() bool { return strings.EqualFold(p.Sort, "impact") }

// ShowParams are the params of show.
type ShowParams struct {
	Targets
	Projection
}

// ViewParams names one issue, for a result that holds views.
type ViewParams struct {
	IssueParams
	Projection
}

// ChildrenParams are the params of children.
type ChildrenParams struct {
	IssueParams
	Filter
}

// TreeParams are the params of tree.
type TreeParams struct {
	ID  string `json:"id,omitempty" arg:"" optional:"" help:"The root. Without it, every tree that has unfinished work."`
	All bool   `json:"all,omitempty" help:"Include trees in which all is closed."`
	Projection
}

// SearchParams are the params of search.
type SearchParams struct {
	Words crumb.List `json:"words" arg:"" sep:"none" help:"Words that must all be present, in any case."`
	Filter
}

// GraphParams are the params of graph.
type GraphParams struct {
	ID     string `json:"id,omitempty" arg:"" optional:"" help:"Draw this issue, its descendants, all that they wait for, and what depends on it. Without it, all unfinished issues."`
	Format string `json:"format,omitempty" help:"mermaid (the default) or dot."`
	All    bool   `json:"all,omitempty" help:"Without an id, include closed issues."`
}

// ExportParams are the params of export.
type ExportParams struct {
	Format string `json:"format,omitempty" help:"jsonl (the default), or beads for a file that bd import accepts."`
}

// AuditParams are the params of audit.
type AuditParams struct {
	Scope    string `json:"scope,omitempty" arg:"" optional:"" help:"active (unfinished issues, the default), full, or an issue's id."`
	Fix      bool   `json:"fix,omitempty" help:"Drop edges to deleted issues."`
	Severity string `json:"severity,omitempty" placeholder:"LEVEL" help:"List the findings of this severity or worse: critical, warning or info. The rest are only counted."`
	Root     string `json:"root,omitempty" kong:"-" help:"The folder that artifact paths start from, if not the main worktree."`
	Write
}

// DoctorParams are the params of doctor.
type DoctorParams struct {
	Fix bool `json:"fix,omitempty" help:"Set damaged lines aside and restore missing ignore rules. No log is rewritten."`
}

// WaitParams are the params of wait.
type WaitParams struct {
	Ready     bool           `json:"ready,omitempty" help:"Wait until an issue that meets the filters is ready, and return all that are."`
	Claimable bool           `json:"claimable,omitempty" help:"Wait until claim --next would find an issue, and return it. Unlike --ready, it passes over parents of unfinished work and other people's issues."`
	OrIdle    bool           `json:"or_idle,omitempty" help:"With --claimable, exit 4 once nothing that meets the filters is claimable or in progress."`
	Actor     string         `json:"actor,omitempty" kong:"-" help:"Who would claim it."`
	Closed    string         `json:"closed,omitempty" placeholder:"ID" help:"Wait until this issue is finished, and return it."`
	Timeout   crumb.Duration `json:"timeout,omitempty" placeholder:"D" help:"Give up after this long, such as 30s or 2h."`
	Filter
}

// TimedOut is the error of a wait that has run out.
func (p *WaitParams) TimedOut() error {
	return crumb.Errorf(crumb.Timeout, "gave up waiting after %v", time.Duration(p.Timeout))
}

// SubscribeParams are the params of subscribe.
type SubscribeParams struct {
	Since string `json:"since,omitempty" placeholder:"CURSOR" help:"Resume after this cursor."`
}
