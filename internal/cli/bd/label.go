package bd

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type labelCmd struct {
	Words []string `arg:"" name:"id" help:"The issues' ids, and then the label."`
}

func (c *labelCmd) run(ctx context.Context, s *Shim) error {
	type change struct {
		Status string `json:"status"`
		ID     string `json:"issue_id"`
		Label  string `json:"label"`
	}
	last := len(c.Words) - 1
	label := c.Words[last]
	p, done := &rpc.UpdateParams{AddLabel: crumb.List{label}}, "added"
	switch {
	case last == 0:
		return crumb.Errorf(crumb.Invalid, "bd %s takes ids and then a label", s.name)
	case s.name == "label remove":
		p, done = &rpc.UpdateParams{RemoveLabel: crumb.List{label}}, "removed"
	case strings.HasPrefix(label, "provides:"):
		return crumb.Errorf(crumb.Invalid, "bd keeps labels that start with provides: for bd ship")
	}
	views, err := (&named{c.Words[:last]}).update(ctx, s, p)
	changes := make([]change, len(views))
	for i := range views {
		changes[i] = change{done, views[i].ID, label}
	}
	return s.Answer(changes, err, func() { s.Out.Changed("Updated", views...) })
}

type labelListCmd struct{ rpc.IssueParams }

func (c *labelListCmd) run(ctx context.Context, s *Shim) error {
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	return s.Answer(d.Labels, nil, func() {
		for _, label := range d.Labels {
			s.Out.Line("%s", label)
		}
	})
}

type labelListAllCmd struct{}

func (*labelListAllCmd) run(ctx context.Context, s *Shim) error {
	type used struct {
		Name  string `json:"label"`
		Count int    `json:"count"`
	}
	all, err := s.everything(ctx, "labels")
	labels := []used{}
	for _, g := range tally(all, func(v *crumb.View) []string { return v.Labels }) {
		labels = append(labels, used(g))
	}
	return s.Answer(labels, err, func() {
		for _, label := range labels {
			s.Out.Line("%s: %d", label.Name, label.Count)
		}
	})
}
