package bd

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type showCmd struct {
	IDs  []string `arg:"" optional:"" name:"ids" help:"The issues' ids, or parts of them."`
	More []string `name:"id" sep:"none" help:"An id that looks like a flag."`
}

type shown struct {
	issue
	Dependencies []linked        `json:"dependencies,omitempty"`
	Dependents   []linked        `json:"dependents,omitempty"`
	Comments     []beads.Comment `json:"comments,omitempty"`
	Parent       *string         `json:"parent,omitempty"`
}

func (c *showCmd) run(ctx context.Context, s *Shim) error {
	if len(c.IDs)+len(c.More) == 0 {
		return crumb.Errorf(crumb.Invalid, "bd show needs an id")
	}
	details, err := s.findAll(ctx, append(c.IDs, c.More...))
	out := make([]shown, len(details))
	for i := 0; s.JSON && err == nil && i < len(details); i++ {
		d := &details[i]
		out[i] = shown{issue: issueOf(&d.View), Comments: commentsOf(d.ID, d.Comments), Parent: parentOf(&d.View)}
		if out[i].Dependencies, err = s.neighbours(ctx, d, down); err == nil {
			out[i].Dependents, err = s.neighbours(ctx, d, up)
		}
	}
	return s.Answer(out, err, func() { s.Out.Details(details) })
}
