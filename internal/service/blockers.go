package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Blockers implements rpc.API.
func (s *Service) Blockers(ctx context.Context, p *rpc.IssueParams) (crumb.Holdups, error) {
	return read(ctx, s, func(state *store.State) (crumb.Holdups, error) {
		n, err := findLive(state, p.ID)
		if err != nil {
			return crumb.Holdups{}, err
		}
		causes := state.Causes(n)
		holdups := crumb.Holdups{Issue: present.Brief(n), Remaining: causes.Remaining, Roots: []crumb.Root{}, Chain: present.Briefs(causes.Chain)}
		roots, unblocks := byImpact(causes.Roots, causes.Unblocks)
		for i, root := range roots {
			holdups.Roots = append(holdups.Roots, crumb.Root{Brief: present.Brief(root), Why: howItStands(state, root), Unblocks: unblocks[i]})
		}
		return holdups, nil
	})
}

func howItStands(state *store.State, n *index.Node) string {
	switch c := n.Claim(); {
	case n.Stuck():
		return "stuck: " + present.Stuck(n).Message
	case state.Deferred(n) && n.DeferUntil != nil:
		return "deferred until " + minute(*n.DeferUntil)
	case c != nil && n.Lapsed():
		return "the claim of " + c.Actor + " has lapsed"
	case n.Status == crumb.InProgress:
		return "in progress since " + minute(n.StatusSince().Std())
	case n.Closeable() && !n.Blocked():
		return "its children are finished, and it is not closed"
	case n.Ready():
		return "ready"
	}
	return present.WhyNotReady(state.Index, n)
}
