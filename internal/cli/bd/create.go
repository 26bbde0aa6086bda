package bd

import (
	"cmp"
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// fields are the flags that create and update share.
type fields struct {
	Title       *string    `placeholder:"TEXT" help:"The title."`
	Description *string    `short:"d" placeholder:"TEXT" help:"The description, or - to read it from standard input."`
	Message     *string    `short:"m" hidden:""`
	Body        *string    `hidden:""`
	BodyFile    *string    `aliases:"description-file" placeholder:"FILE" help:"Read the description from FILE, or from standard input for -."`
	Type        *issueType `short:"t" help:"epic, feature, task, bug or chore."`
	Priority    *priority  `short:"p" placeholder:"0-4"`
	Parent      *string    `placeholder:"ID"`
	Assignee    *string    `short:"a" placeholder:"NAME"`
	Acceptance  *string    `aliases:"acceptance-criteria" placeholder:"TEXT"`
	Estimate    *uint32    `short:"e" placeholder:"MINUTES"`

	Design, Notes, ExternalRef *string `placeholder:"TEXT"`
	Defer, Due                 *date   `placeholder:"DATE"`
}

func (f *fields) content() (c rpc.Content, err error) {
	c = rpc.Content{
		Title: f.Title, Description: cmp.Or(f.Description, f.Body, f.Message), Type: (*string)(f.Type), Priority: (*crumb.Priority)(f.Priority),
		Parent: f.Parent, Assignee: f.Assignee, Design: f.Design, Notes: f.Notes, ExternalRef: f.ExternalRef,
		DeferUntil: (*crumb.Date)(f.Defer), DueAt: (*crumb.Date)(f.Due),
	}
	if f.Acceptance != nil {
		c.AcceptanceCriteria = crumb.List{*f.Acceptance}
	}
	if f.Estimate != nil {
		c.EstimatedMinutes = new(crumb.Count(*f.Estimate))
	}
	switch {
	case crumb.ValueOf(f.Assignee) == crumb.Me:
		err = crumb.Errorf(crumb.Invalid, "bd would take %s for a name", crumb.Me).WithHint("give your own")
	case f.BodyFile != nil && c.Description != nil || f.Description != nil && f.Body != nil || f.Message != nil && f.Message != c.Description:
		err = crumb.Errorf(crumb.Invalid, "the description is given twice")
	case f.BodyFile != nil || crumb.ValueOf(c.Description) == "-":
		var text string
		text, err = cmdline.ReadWhole(*cmp.Or(f.BodyFile, c.Description))
		c.Description = &text
	}
	return c, err
}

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
	p := &rpc.CreateParams{Content: content, ID: c.ID, Deps: crumb.List(c.Deps)}
	p.Label = crumb.List(c.Labels)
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
