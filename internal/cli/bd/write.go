package bd

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type createCmd struct {
	cmdline.Create
	Silent bool `help:"Print only the id."`
}

func (c *createCmd) run(ctx context.Context, s *Shim) error {
	if err := c.Fill(); err != nil {
		return err
	}
	v, err := rpc.Create.Call(ctx, s.Client(), &c.CreateParams)
	switch {
	case err != nil:
		return err
	case c.Silent:
		s.Out.Line("%s", v.ID)
		return nil
	}
	return s.Print(beads.IssueOf(&v), func() { s.Out.Changed("Created", v) })
}

// change runs a write that takes several ids, and prints the issues after the verb.
func change[P any](ctx context.Context, s *Shim, method rpc.Method[P, rpc.OneOrMany[crumb.View]], params *P, verb string) error {
	return call(ctx, s, method, params, issuesOf, func(views rpc.OneOrMany[crumb.View]) { s.Out.Changed(verb, views...) })
}

type updateCmd struct {
	cmdline.Update
	Claim bool `help:"Claim the issue, and change nothing else."`
}

func (c *updateCmd) run(ctx context.Context, s *Shim) error {
	if err := c.Fill(); err != nil {
		return err
	}
	if !c.Claim {
		return change(ctx, s, rpc.Update, &c.UpdateParams, "Updated")
	}
	if !reflect.DeepEqual(c.UpdateParams, rpc.UpdateParams{Targets: rpc.Targets{IDs: c.IDs[:1]}}) {
		return crumb.Errorf(crumb.Invalid, "--claim takes one id and no other change").WithHint("claim it first, then update it")
	}
	v, err := rpc.Claim.Call(ctx, s.Client(), &rpc.ClaimParams{ID: c.IDs[0]})
	if err != nil {
		return err
	}
	return s.Print(issuesOf([]crumb.View{v}), func() { s.Out.Changed("Claimed", v) })
}

// labelArgs are the arguments of label add and label remove.
type labelArgs struct {
	Words []string `arg:"" name:"id" help:"The issues' ids, and then the label."`
}

// update makes the update p, after it has put the label in labels, which is a list of p's.
func (c *labelArgs) update(ctx context.Context, s *Shim, p *rpc.UpdateParams, labels *crumb.List) error {
	last := len(c.Words) - 1
	if last == 0 {
		return crumb.Errorf(crumb.Invalid, "bd label takes ids and then a label")
	}
	p.IDs, *labels = c.Words[:last], cmdline.SplitList(c.Words[last])
	return change(ctx, s, rpc.Update, p, "Updated")
}

type labelAddCmd struct{ labelArgs }

func (c *labelAddCmd) run(ctx context.Context, s *Shim) error {
	var p rpc.UpdateParams
	return c.update(ctx, s, &p, &p.AddLabel)
}

type labelRemoveCmd struct{ labelArgs }

func (c *labelRemoveCmd) run(ctx context.Context, s *Shim) error {
	var p rpc.UpdateParams
	return c.update(ctx, s, &p, &p.RemoveLabel)
}

type reopenCmd struct{ rpc.IssuesParams }

func (c *reopenCmd) run(ctx context.Context, s *Shim) error {
	return change(ctx, s, rpc.Reopen, &c.IssuesParams, "Reopened")
}

type importCmd struct {
	File   string `arg:"" optional:"" help:"A beads JSONL file, or - for standard input; the default is the project's own."`
	Input  string `short:"i" placeholder:"FILE" help:"The same, as a flag."`
	DryRun bool   `help:"Say what would be imported, and write nothing."`
	Latest bool   `help:"As for cr import-beads."`
}

func (c *importCmd) run(ctx context.Context, s *Shim) error {
	if c.File != "" && c.Input != "" {
		return crumb.Errorf(crumb.Invalid, "the file is given twice, as an argument and with --input")
	}
	return s.Cr(ctx, []string{"import-beads", fmt.Sprint("--dry-run=", c.DryRun), fmt.Sprint("--latest=", c.Latest), "--", cmp.Or(c.File, c.Input)})
}
