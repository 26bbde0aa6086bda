package cli

import (
	"bytes"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type phaseRecordCmd struct {
	rpc.PhaseParams
	PayloadText *string `name:"payload" xor:"payload" placeholder:"JSON" help:"What the phase found; * marks a required field.\n\ncook: intent*, approach, files_changed[], tests_written[], findings[]. Each finding: category* (code, project, process), severity* (critical, high, medium, low), title*, description, file, filed_as.\n\nserve: verdict* (approved, needs_changes, blocked, skipped), blocking_issues, summary, issues[]. Each issue: severity* (critical, major, minor, nit), description*, category, file, suggestion.\n\ntidy: commit_sha, issues_filed[], issues_closed[], epic_merged, push_status (success, failed, skipped)."`
	PayloadFile string  `xor:"payload" placeholder:"FILE" help:"Read the payload from FILE, or from stdin for -."`
}

func (c *phaseRecordCmd) record(ctx context.Context, a *app, method rpc.Method[rpc.PhaseParams, crumb.PhaseRecord]) (err error) {
	if c.PayloadText != nil && *c.PayloadText == "-" {
		c.PayloadFile = "-"
	}
	if c.PayloadFile != "" {
		c.PayloadText = new(string)
		if *c.PayloadText, err = cmdline.ReadText(c.PayloadFile); err != nil {
			return err
		}
	}
	// An empty payload is an error, since it is what a failed $(command) gives.
	if c.PayloadText != nil {
		if c.Payload = codec.Raw(*c.PayloadText); len(bytes.TrimSpace(c.Payload)) == 0 {
			return crumb.Errorf(crumb.Invalid, "the payload is empty").WithHint("to record a phase with none, leave out the flag")
		}
		if err := codec.Check(c.Payload); err != nil {
			return crumb.Errorf(crumb.Invalid, "the payload %v", err)
		}
	}
	return call(ctx, a, method, &c.PhaseParams, nil, a.out.PhaseRecorded)
}

type phaseStartCmd struct {
	Record phaseRecordCmd `embed:""`
}

func (c *phaseStartCmd) run(ctx context.Context, a *app) error {
	return c.Record.record(ctx, a, rpc.PhaseStart)
}

type phaseCompleteCmd phaseStartCmd

func (c *phaseCompleteCmd) run(ctx context.Context, a *app) error {
	return c.Record.record(ctx, a, rpc.PhaseComplete)
}

type phaseFailCmd phaseStartCmd

func (c *phaseFailCmd) run(ctx context.Context, a *app) error {
	return c.Record.record(ctx, a, rpc.PhaseFail)
}

type phaseHistoryCmd struct{ rpc.IssueParams }

func (c *phaseHistoryCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.PhaseHistory, &c.IssueParams, nil, a.out.PhaseRecords)
}

type lastVerdictCmd struct{ rpc.IssueParams }

func (c *lastVerdictCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.LastVerdict, &c.IssueParams, nil, a.out.LastVerdict)
}
