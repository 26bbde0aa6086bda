package bd

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type closeCmd struct {
	named
	Reason      string            `short:"r" placeholder:"TEXT" help:"Why they are closed."`
	Resolution  string            `hidden:""`
	Message     string            `short:"m" hidden:""`
	Force       bool              `short:"f" help:"Go ahead although it is pinned, still waits, or someone else holds it. A gate must pass all the same."`
	SuggestNext bool              `help:"Show the issues that this one no longer blocks."`
	Gate        cmdline.GateFlags `embed:""`
}

func (c *closeCmd) run(ctx context.Context, s *Shim) error {
	if c.SuggestNext && len(c.IDs) > 1 {
		return crumb.Errorf(crumb.Invalid, "--suggest-next takes one id")
	}
	found, err := s.findAll(ctx, c.IDs)
	if err != nil {
		return err
	}
	// The service checks only an issue that is unfinished.
	for i := 0; i < len(found) && !c.Force; i++ {
		if d := &found[i]; d.Status == crumb.Pinned {
			return crumb.Errorf(crumb.Refused, "cannot close %s: it is pinned", d.ID)
		} else if d.Status == crumb.Closed && slices.ContainsFunc(d.Dependencies, blocks) {
			return crumb.Errorf(crumb.Refused, "cannot close %s again: it has an open blocker", d.ID)
		}
	}
	result, err := s.close(ctx, &rpc.CloseParams{Targets: targetsOf(found), Reason: cmp.Or(c.Reason, c.Resolution, c.Message, "Closed"), Override: rpc.Override{Force: c.Force}}, c.Gate)
	var answer any = issuesOf(result.Closed)
	if err == nil && c.SuggestNext && s.JSON {
		answer, err = s.withUnblocked(ctx, &found[0], issuesOf(result.Closed))
	}
	return s.Answer(answer, err, func() { s.Out.Closed(result) })
}

func (s *Shim) close(ctx context.Context, p *rpc.CloseParams, gate cmdline.GateFlags) (result rpc.CloseResult, err error) {
	p.ReviewLater = true
	raw, err := s.Client().Close(ctx, p, s.Gates(gate))
	if err != nil {
		return result, err
	}
	return result, codec.Unmarshal(raw.Bytes(), &result)
}

// withUnblocked is bd's answer to --suggest-next, which is the plain list if nothing was unblocked.
func (s *Shim) withUnblocked(ctx context.Context, d *crumb.Detail, closed []issue) (any, error) {
	dependents, err := s.neighbours(ctx, d, up)
	var unblocked []issue
	for _, end := range dependents {
		if end.Via == string(crumb.Blocks) && (end.Status == crumb.Open || end.Status == crumb.InProgress) && len(end.detail.BlockedBy) == 0 {
			unblocked = append(unblocked, end.issue)
		}
	}
	if len(unblocked) == 0 {
		return closed, err
	}
	return struct {
		Closed    []issue `json:"closed"`
		Unblocked []issue `json:"unblocked"`
	}{closed, unblocked}, err
}
