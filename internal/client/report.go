package client

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Report is what an agent writes to that file. Its own keys may hold a value of any type.
type Report struct {
	Verdict codec.Raw `json:"verdict,omitempty"`
	Summary codec.Raw `json:"summary,omitempty"`
	Issues  codec.Raw `json:"issues,omitempty"`
	Usage   codec.Raw `json:"usage,omitempty"`
	// Payload stands in for the first three, and Failed is the reason for a failure, if the agent has used cr phase.
	Payload codec.Raw `json:"cr_phase_payload,omitempty"`
	Failed  string    `json:"cr_phase_failed,omitempty"`
}

// report puts the agent's record of its own phase in its result file. The run records the
// phase once it has committed the work, so that no record ever names work that could be lost.
func (c *Client) report(ctx context.Context, a *Assignment, op *rpc.Op, p *rpc.PhaseParams) (rpc.JSON, error) {
	issue, err := rpc.Progress.Call(ctx, c, &rpc.ViewParams{IssueParams: p.IssueParams})
	if err != nil {
		return nil, err
	}
	if issue.UID != a.UID || crumb.NormalPhase(p.Phase) != a.Phase {
		return nil, crumb.Errorf(crumb.Refused, "an agent inside cr run records only its own phase, which is %s, on its own issue", a.Phase)
	}
	record := crumb.PhaseRecord{IssueID: issue.ID, Phase: a.Phase, Status: crumb.Started, Attempt: a.Attempt, Timestamp: time.Now().UTC()}
	if op != rpc.PhaseStart.Op {
		record.Payload, err = crumb.NormalWorkflowPayload(a.Phase, p.Payload)
		if err != nil {
			return nil, err
		}
		record.Status = crumb.Completed
		if op == rpc.PhaseFail.Op {
			record.Status, record.Reason = crumb.Failed, cmp.Or(p.Reason, "the agent gave no reason")
		}
		if p.Cost != 0 || p.Tokens != 0 {
			record.Usage = &crumb.Usage{CostUSD: p.Cost, Tokens: p.Tokens}
		}
		if err := addToReport(a.Result, record); err != nil {
			return nil, err
		}
	}
	data, err := codec.Marshal(record)
	return rpc.JSON{data}, err
}

// addToReport keeps what the agent has already written, or a bare cr phase complete would undo its verdict.
func addToReport(path string, record crumb.PhaseRecord) error {
	var report Report
	data, _ := codec.ReadFile(path)
	_ = codec.Unmarshal(data, &report) // there may be none yet
	report.Failed = record.Reason
	if record.Payload != nil {
		report.Payload = record.Payload
	}
	if record.Usage != nil {
		report.Usage, _ = codec.Marshal(record.Usage) // a figure that is no number is left out
	}
	data, err := codec.Marshal(report)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
