package bd

import (
	"cmp"
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type createCmd struct {
	Heading *string `arg:"" optional:"" name:"title" help:"The title."`
	fields
	Labels   list   `short:"l" aliases:"label"`
	Deps     list   `placeholder:"[TYPE:]ID" help:"What it depends on, such as discovered-from:ID."`
	WaitsFor string `placeholder:"ID" help:"Wait for all the children of this issue."`
	ID       string `help:"Its id, in place of a generated one."`
	Force    bool   `help:"Take an --id that lacks the project's prefix."`
	Silent   bool   `help:"Print only the id."`
}

func (c *createCmd) run(ctx context.Context, s *Shim) error {
	if c.Heading != nil && crumb.ValueOf(c.Title) != "" && *c.Heading != *c.Title {
		return crumb.Errorf(crumb.Invalid, "the title is given twice, as an argument and with --title")
	}
	c.Title = cmp.Or(c.Heading, c.Title)
	content, err := c.content()
	if err = cmp.Or(err, c.checkID(s)); err != nil {
		return err
	}
	if err := s.checkParent(ctx, crumb.Type(crumb.ValueOf(c.Type)), crumb.ValueOf(c.Parent)); err != nil {
		return err
	}
	p := &rpc.CreateParams{Content: content, ID: c.ID, Deps: c.Deps.given()}
	p.Label = c.Labels.given()
	if c.WaitsFor != "" {
		p.Deps = append(p.Deps, string(crumb.WaitsFor)+":"+c.WaitsFor)
	}
	for _, dep := range p.Deps {
		if depType, _, typed := strings.Cut(dep, ":"); typed {
			if err := checkDepType(depType); err != nil {
				return err
			}
		}
	}
	v, err := rpc.Create.Call(ctx, s.Client(), p)
	return s.Answer(issueOf(&v), err, func() {
		if c.Silent {
			s.Out.Line("%s", v.ID)
		} else {
			s.Out.Changed("Created", v)
		}
	})
}

func (c *createCmd) checkID(s *Shim) error {
	switch {
	case c.ID == "":
		return nil
	case crumb.ValueOf(c.Parent) != "":
		return crumb.Errorf(crumb.Invalid, "bd create takes --id or --parent, not both")
	case c.Force:
		return nil
	}
	prefix, err := s.prefix()
	if err == nil && !strings.HasPrefix(c.ID, prefix) {
		return crumb.Errorf(crumb.Invalid, "the id %s does not start with %s", c.ID, prefix).WithHint("to have it all the same, add --force")
	}
	return err
}

// checkParent refuses an epic under anything else, for which bd makes no edge.
func (s *Shim) checkParent(ctx context.Context, child crumb.Type, parentID string) error {
	if child != crumb.Epic || parentID == "" {
		return nil
	}
	parent, err := s.findExact(ctx, parentID)
	if err == nil && parent.Type != crumb.Epic {
		return crumb.Errorf(crumb.Invalid, "bd puts an epic only under an epic, and %s is a %s", parent.ID, parent.Type)
	}
	return err
}

type quickCmd struct {
	Words    []string   `arg:"" name:"title" help:"The title."`
	Type     *issueType `short:"t" help:"epic, feature, task, bug or chore."`
	Priority *priority  `short:"p" placeholder:"0-4"`
	Labels   list       `short:"l"`
}

func (c *quickCmd) run(ctx context.Context, s *Shim) error {
	s.JSON = false // bd prints the id either way
	create := createCmd{Heading: new(strings.Join(c.Words, " ")), fields: fields{Type: c.Type, Priority: c.Priority}, Labels: c.Labels, Silent: true}
	return create.run(ctx, s)
}
