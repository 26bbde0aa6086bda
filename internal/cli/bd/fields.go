package bd

import (
	"cmp"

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
