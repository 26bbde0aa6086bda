package bd

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/codec"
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
	if err == nil && c.Silent {
		s.Out.Line("%s", v.ID)
		return nil
	}
	return s.Answer(beads.IssueOf(&v), err, func() { s.Out.Changed("Created", v) })
}

type updateCmd struct {
	cmdline.Update
	Claim bool `help:"Claim the issue, and change nothing else."`
}

func (c *updateCmd) run(ctx context.Context, s *Shim) error {
	if err := c.Fill(); err != nil {
		return err
	}
	if c.Claim {
		return c.claim(ctx, s)
	}
	c.ReviewLater = true
	views, err := rpc.Update.Call(ctx, s.Client(), &c.UpdateParams)
	return s.Answer(issuesOf(views), err, func() { s.Out.Changed("Updated", views...) })
}

func (c *updateCmd) claim(ctx context.Context, s *Shim) error {
	if !reflect.DeepEqual(c.UpdateParams, rpc.UpdateParams{Targets: rpc.Targets{IDs: c.IDs[:1]}}) {
		return crumb.Errorf(crumb.Invalid, "--claim takes one id and no other change").WithHint("claim it first, then update it")
	}
	v, err := rpc.Claim.Call(ctx, s.Client(), &rpc.ClaimParams{ID: c.IDs[0]})
	return s.Answer(issuesOf([]crumb.View{v}), err, func() { s.Out.Changed("Claimed", v) })
}

type labelCmd struct {
	Verb  string   `arg:"" help:"add or remove."`
	Words []string `arg:"" optional:"" name:"id" help:"The issues' ids, and then the label."`
}

func (c *labelCmd) run(ctx context.Context, s *Shim) error {
	last := len(c.Words) - 1
	switch {
	case c.Verb != "add" && c.Verb != "remove":
		return noCounterpart("label " + c.Verb)
	case last < 1:
		return crumb.Errorf(crumb.Invalid, "bd label %s takes ids and then a label", c.Verb)
	}
	return s.Run(ctx, append([]string{"update", "--" + c.Verb + "-label=" + c.Words[last], "--"}, c.Words[:last]...))
}

type reopenCmd struct{ rpc.IssuesParams }

func (c *reopenCmd) run(ctx context.Context, s *Shim) error {
	return reshape(ctx, s, rpc.Reopen, &c.IssuesParams, issuesOf)
}

type deleteCmd struct{ rpc.Targets }

func (c *deleteCmd) run(ctx context.Context, s *Shim) error {
	return s.Cr(ctx, append([]string{"delete", "--"}, c.IDs...))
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

type closeCmd struct {
	rpc.CloseParams
	Gate cmdline.GateFlags `embed:""`
}

func (c *closeCmd) run(ctx context.Context, s *Shim) error {
	c.Reason, c.ReviewLater = cmp.Or(c.Reason, "Closed"), true
	var result rpc.CloseResult
	raw, err := s.Client().Close(ctx, &c.CloseParams, s.Gates(c.Gate))
	if err == nil {
		err = codec.Unmarshal(raw.Bytes(), &result)
	}
	return s.Answer(issuesOf(result.Closed), err, func() { s.Out.Closed(result) })
}

type epicCloseEligibleCmd struct {
	DryRun bool              `help:"List them, and close none."`
	Gate   cmdline.GateFlags `embed:""`
}

func (c *epicCloseEligibleCmd) run(ctx context.Context, s *Shim) error {
	if !c.DryRun {
		return s.leaveToCr(ctx)
	}
	filter := rpc.Filter{Criteria: rpc.Criteria{Type: crumb.List{string(crumb.Epic)}}}
	return reshape(ctx, s, rpc.CloseEligible, &filter, eligibleOf)
}
