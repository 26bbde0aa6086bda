package bd

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// named are the issues that a write is about. With none, bd takes the one that was last touched, by anyone.
type named struct {
	IDs []string `arg:"" name:"id" help:"The issues' ids, or parts of them."`
}

// change updates the issues, and prints them.
func (n *named) change(ctx context.Context, s *Shim, verb string, p *rpc.UpdateParams) error {
	views, err := n.update(ctx, s, p)
	return s.Answer(issuesOf(views), err, func() { s.Out.Changed(verb, views...) })
}

func (n *named) update(ctx context.Context, s *Shim, p *rpc.UpdateParams) ([]crumb.View, error) {
	found, err := s.findAll(ctx, n.IDs)
	if err != nil {
		return nil, err
	}
	for i := range found {
		if slices.ContainsFunc(found[i].Dependencies, func(e crumb.Dependency) bool { return e.Type == crumb.ParentChild && e.ToID == crumb.ValueOf(p.Parent) }) {
			return nil, crumb.Errorf(crumb.Conflict, "%s already has %s as a second parent", found[i].ID, *p.Parent).
				WithHint("remove that edge first, with: bd dep remove %s %s", found[i].ID, *p.Parent)
		}
		if err := s.checkParent(ctx, crumb.Type(cmp.Or(crumb.ValueOf(p.Type), string(found[i].Type))), crumb.ValueOf(p.Parent)); err != nil {
			return nil, err
		}
	}
	// An editor sends back the description that it was shown.
	if len(found) == 1 && p.Description != nil {
		if kept, ok := strings.CutSuffix(*p.Description, strings.TrimPrefix(planText(&found[0].View), "\n\n")); ok && kept != *p.Description {
			p.Description = new(strings.TrimSuffix(kept, "\n\n"))
		}
	}
	p.Targets, p.ReviewLater = targetsOf(found), true
	return rpc.Update.Call(ctx, s.Client(), p)
}

type updateCmd struct {
	named
	fields
	Status      *status `short:"s" help:"open, in_progress, blocked, deferred, closed, pinned or hooked."`
	AppendNotes *string `placeholder:"TEXT" help:"Add a line to the notes."`
	CloseReason *string `hidden:""`

	SetLabels, AddLabel, RemoveLabel list `placeholder:"LABEL"`

	Claim bool `help:"Claim an issue that is assigned to nobody, and change nothing else."`
	Force bool `help:"Go ahead although someone else holds it, or it still waits."`
}

func (c *updateCmd) run(ctx context.Context, s *Shim) error {
	if c.Claim {
		return c.claim(ctx, s)
	}
	content, err := c.content()
	if err != nil {
		return err
	}
	if c.Notes != nil && c.AppendNotes != nil {
		return crumb.Errorf(crumb.Invalid, "give --notes or --append-notes, not both")
	}
	p := &rpc.UpdateParams{Content: content, AppendNotes: c.AppendNotes, RemoveLabel: c.RemoveLabel.given(), Override: rpc.Override{Force: c.Force}}
	p.Status, p.CloseReason = (*string)(c.Status), c.CloseReason
	// bd sets, adds and then removes, and takes an empty --set-labels for none.
	removed := func(label string) bool { return slices.Contains(c.RemoveLabel, label) }
	p.AddLabel = slices.DeleteFunc(c.AddLabel.given(), removed)
	p.Label = slices.DeleteFunc(c.SetLabels.given(), removed)
	return c.change(ctx, s, "Updated", p)
}

func (c *updateCmd) claim(ctx context.Context, s *Shim) error {
	if !reflect.DeepEqual(c, &updateCmd{named: named{c.IDs[:1]}, Claim: true}) {
		return crumb.Errorf(crumb.Invalid, "--claim takes one id and no other change").WithHint("claim it first, then update it")
	}
	d, err := s.find(ctx, c.IDs[0])
	if err != nil {
		return err
	}
	if d.Assignee != nil {
		return crumb.Errorf(crumb.Conflict, "cannot claim %s: it is already claimed by %s", d.ID, *d.Assignee)
	}
	v, err := rpc.Claim.Call(ctx, s.Client(), &rpc.ClaimParams{ID: d.ID})
	return s.Answer([]issue{issueOf(&v)}, err, func() { s.Out.Changed("Claimed", v) })
}
