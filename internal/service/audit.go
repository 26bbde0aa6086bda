package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/audit"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Audit implements rpc.API.
func (s *Service) Audit(ctx context.Context, p *rpc.AuditParams) (crumb.Report, error) {
	severities := []crumb.Severity{crumb.Critical, crumb.Warn, crumb.Info}
	least := crumb.Severity(strings.ToLower(cmp.Or(p.Severity, string(crumb.Info))))
	if err := crumb.OneOf("severity", least, severities); err != nil {
		return crumb.Report{}, err
	}
	run := func(state *store.State, fixed []string) (crumb.Report, error) {
		issues, err := auditScope(state, p.Scope)
		if err != nil {
			return crumb.Report{}, err
		}
		var closed []*index.Node
		if p.Scope == "" || p.Scope == "active" {
			closed = index.Take(state.Select(index.Query{Statuses: []crumb.Status{crumb.Closed}, Verdicts: []crumb.Verdict{crumb.NeedsChanges, crumb.VerdictBlocked}}, false), 0)
		}
		report := crumb.NewReport(audit.Run(issues, audit.Options{
			Closed: closed,
			// An import frees the hierarchy of beads that do not fit the tiers.
			Full: p.Scope == "full", FreeHierarchy: state.Config.Hierarchy == workspace.Free || state.InPlace,
			Root: cmp.Or(p.Root, s.store.Workspace().Tree), Now: state.Now, Pause: state.GiveWay,
		}), fixed)
		report.Findings = slices.DeleteFunc(report.Findings, func(f crumb.Problem) bool {
			return slices.Index(severities, f.Severity) > slices.Index(severities, least)
		})
		return report, nil
	}
	if !p.Fix {
		return read(ctx, s, func(state *store.State) (crumb.Report, error) { return run(state, nil) })
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		issues, err := auditScope(tx.State, p.Scope)
		for _, n := range issues {
			for _, edge := range n.Edges() {
				if edge.To.Exists() && !edge.To.Live() {
					removeEdge(tx, n, edge)
				}
			}
		}
		return err
	}, func(o *store.Outcome) (crumb.Report, error) {
		var fixed []string
		for _, edge := range removedEdges(o) {
			fixed = append(fixed, fmt.Sprintf("dropped the %s edge from %s to the deleted %s", edge.Type, edge.FromID, edge.ToID))
		}
		return run(o.State, fixed)
	})
}

func auditScope(state *store.State, scope string) ([]*index.Node, error) {
	switch scope {
	case "", "active":
		return slices.Collect(state.Select(index.Query{Scope: index.UnfinishedIssues}, false)), nil
	case "full":
		return slices.Collect(state.Select(index.Query{}, false)), nil
	}
	n, err := findLive(state, scope)
	if err != nil {
		return nil, err
	}
	issues := distinct([]*index.Node{n}, n.Ancestors(), n.Descendants())
	index.ByPriority.Sort(issues)
	return issues, nil
}
