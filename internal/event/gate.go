package event

import "github.com/crumbs-tracker/crumbs/pkg/crumb"

// GateEvent is a line of issues.jsonl for one try of a gate. It has no place
// for output: lines travel, and commands print secrets.
type GateEvent struct {
	IssueEvent
	Command    string `json:"command"`
	ExitStatus int    `json:"exit_status"`
	Commit     string `json:"commit,omitempty"`
}

// GateRun decodes a gate line. Some hold their output, as those of other programs may.
func (l *Line) GateRun() crumb.GateRun {
	var held struct {
		Output *string `json:"output"`
	}
	decodeBody(l.Raw, &held)
	run := l.Body().GateRun
	run.OutputElsewhere = run.ExitStatus != 0 && held.Output == nil
	return run
}
