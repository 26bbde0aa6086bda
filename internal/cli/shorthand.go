package cli

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// idsAndValue are arguments such as ID... LABEL.
type idsAndValue struct {
	Words []string `arg:"" name:"id" help:"The issues' ids, and last of all the value."`
}

func (c idsAndValue) split(what, example string) (rpc.Targets, string, error) {
	last := len(c.Words) - 1
	if last < 1 {
		return rpc.Targets{}, "", crumb.Errorf(crumb.Invalid, "give the ids, and then %s", what).WithHint("for example: %s", example)
	}
	return rpc.Targets{IDs: c.Words[:last]}, c.Words[last], nil
}

type labelMethod = rpc.Method[rpc.LabelParams, rpc.OneOrMany[crumb.View]]

func label(name string, m labelMethod, example string, aliases ...string) command {
	return command{Name: name, Aliases: aliases, Summary: m.Summary, Example: example, New: func() action { return &labelCmd{method: m, example: example} }}
}

type labelCmd struct {
	Args idsAndValue `embed:""`
	rpc.LabelParams

	method  labelMethod
	example string
}

func (c *labelCmd) run(ctx context.Context, a *app) error {
	targets, labels, err := c.Args.split("the labels, with commas between", c.example)
	if err != nil {
		return err
	}
	c.Targets, c.Label = targets, strings.Split(labels, ",")
	return change(ctx, a, c.method, &c.LabelParams, "Updated")
}

type deferCmd struct {
	Args idsAndValue `embed:""`
	rpc.DeferParams
}

func (c *deferCmd) run(ctx context.Context, a *app) error {
	targets, when, err := c.Args.split("the date", "cr defer shop-k3v9.1 monday")
	if err != nil {
		return err
	}
	c.Targets, c.When = targets, new(crumb.Date)
	if err := c.When.UnmarshalText([]byte(when)); err != nil {
		return err
	}
	return change(ctx, a, rpc.Defer, &c.DeferParams, "Deferred")
}
