package cli

import (
	"bytes"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type phaseMethod = rpc.Method[rpc.PhaseParams, crumb.PhaseRecord]

// phase describes a command that adds a phase record.
func phase(name string, m phaseMethod, example string) command {
	return command{Name: name, Summary: m.Summary, Example: example, New: func() action { return &phaseCmd{method: m} }}
}

type phaseCmd struct {
	rpc.PhaseParams
	PayloadText *string `name:"payload" xor:"payload" placeholder:"JSON" help:"What the phase found; * marks a required field.\n\ncook: intent*, approach, files_changed[], tests_written[], findings[]. Each finding: category* (code, project, process), severity* (critical, high, medium, low), title*, description, file, filed_as.\n\nserve: verdict* (approved, needs_changes, blocked, skipped), blocking_issues, summary, issues[]. Each issue: severity* (critical, major, minor, nit), description*, category, file, suggestion.\n\ntidy: commit_sha, issues_filed[], issues_closed[], epic_merged, push_status (success, failed, skipped).\n\nA workflow's own phase: any object, in which verdict, summary and issues are as for serve."`
	PayloadFile string  `xor:"payload" placeholder:"FILE" help:"Read the payload from FILE, or from stdin for -."`

	method phaseMethod
}

func (c *phaseCmd) run(ctx context.Context, a *app) error {
	if c.PayloadText != nil && *c.PayloadText == "-" {
		c.PayloadFile = "-"
	}
	if c.PayloadFile != "" {
		text, err := cmdline.ReadText(c.PayloadFile)
		if err != nil {
			return err
		}
		c.PayloadText = &text
	}
	// An empty payload is an error, since it is what a failed $(command) gives.
	if c.PayloadText != nil {
		c.Payload = codec.Raw(*c.PayloadText)
		if len(bytes.TrimSpace(c.Payload)) == 0 {
			return crumb.Errorf(crumb.Invalid, "the payload is empty").WithHint("to record a phase with none, leave out the flag")
		}
		if err := codec.Check(c.Payload); err != nil {
			return crumb.Errorf(crumb.Invalid, "the payload %v", err)
		}
	}
	return call(ctx, a, c.method, &c.PhaseParams, nil, a.out.PhaseRecorded)
}
