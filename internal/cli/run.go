package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type runCmd struct {
	runner.Options
	DryRun bool `help:"Print the plan and the first prompt, and do nothing."`
}

func (c *runCmd) run(ctx context.Context, a *app) error {
	if c.DryRun {
		preview, err := runner.Look(ctx, a.client(), c.Options)
		return a.answer(preview, err, func() { a.out.Preview(preview) })
	}
	a.catchSignals()
	// A reader that has gone must not end the night's work.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	live := render.NewLive(os.Stdout, a.JSON)
	ctx = rpc.OnWarning(ctx, live.Warn)
	summary, err := runner.Run(ctx, a.client(), c.Options, live.Show)
	live.Close()
	if err = a.answer(summary, err, func() { a.out.Summary(summary) }); err == nil && !summary.Finished {
		return errReported
	}
	return err
}

type transcriptCmd struct {
	rpc.TranscriptParams
	Follow bool `short:"f" help:"Go on printing until the issue is finished or stuck."`
}

func (c *transcriptCmd) run(ctx context.Context, a *app) error {
	if !c.Follow {
		a.page()
	}
	for isFirst := true; ; isFirst = false {
		part, err := rpc.Transcript.Call(ctx, a.client(), &c.TranscriptParams)
		if err == nil && (isFirst || part.Text != "") {
			err = a.print(part, func() { a.out.Text(part.Text) })
		}
		if err == nil && isFirst && part.End == 0 && !a.JSON {
			a.out.Note("No agent of cr run has worked on it in this clone.")
		}
		if err != nil || !c.Follow || part.Final {
			return err
		}
		c.Offset = part.End
		if err := cmp.Or(a.out.Flush(), request.Pause(ctx, 100*time.Millisecond)); err != nil {
			return err
		}
	}
}
