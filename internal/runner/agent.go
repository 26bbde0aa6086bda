package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// agentScript returns the user's command for sh. Only phases that name none of their own need it.
func agentScript(words []string, workflows []crumb.Workflow) (string, error) {
	if len(words) == 0 {
		for _, w := range workflows {
			for _, step := range w.Steps {
				if step.Run == "" {
					return "", crumb.Errorf(crumb.Invalid, "there is no agent for the phase %s", step.Phase).WithHint("give its command after two dashes: cr run -- COMMAND")
				}
			}
		}
		return "", nil
	}
	// It runs in a worktree, which lacks what has not been committed.
	program, err := words[0], error(nil)
	if strings.Contains(program, "/") {
		program, err = filepath.Abs(program)
	}
	script := "exec " + codec.ShellWord(program)
	for _, word := range words[1:] {
		script += " " + codec.ShellWord(word)
	}
	return script, err
}

// turn is one run of an agent.
type turn struct {
	// failed is set if it did not exit 0, or said that it had failed, or its report cannot be read.
	failed *failure
	// hasReported is set if it made the result file, and isWhole if that could be read.
	hasReported, isWhole bool
	report               client.Report
	usage                crumb.Usage
	output               string
}

// ask gives an agent its prompt, and waits until it and all that it started have ended.
func (s *site) ask(ctx context.Context, script string, next rpc.NextResult, limit time.Duration) (t turn, err error) {
	s.say(Event{Kind: Working, Phase: string(next.Phase), Attempt: next.Attempt})
	a := client.Assignment{Store: s.ws.Dir(), Actor: s.actor + "/" + strconv.Itoa(s.tree.number), Phase: next.Phase, Attempt: next.Attempt, Result: s.tree.result()}
	if next.Issue != "" {
		a.UID = s.issue.UID
	}
	data, err := codec.Marshal(a)
	path := filepath.Join(s.tree.gitDir, client.AssignmentFile)
	if err = cmp.Or(err, os.RemoveAll(a.Result), os.WriteFile(path, data, 0o666)); err != nil {
		return t, err
	}
	defer func() { _ = os.Remove(path) }() // or the next checkout does
	out, printed := s.openTranscript(fmt.Sprintf("%s, attempt %d", next.Phase, next.Attempt)), new(meter)
	defer out.close()
	status, ended, err := s.execute(ctx, shell.Command{
		Script: script, Stdin: strings.NewReader(next.Prompt), Stdout: io.MultiWriter(out, printed), Stderr: out,
		Env: []string{
			"CRUMBS_ISSUE=" + strings.ReplaceAll(next.Issue, "\x00", ""), "CRUMBS_PHASE=" + string(next.Phase), "CRUMBS_ATTEMPT=" + strconv.Itoa(next.Attempt),
			"CRUMBS_RESULT=" + a.Result, "CRUMBS_ACTOR=" + a.Actor,
		},
	}, limit)
	unreadable := t.readReport(a.Result)
	given := usageOf(t.report)
	t.usage = crumb.Usage{CostUSD: cmp.Or(given.CostUSD, printed.usage.CostUSD), Tokens: cmp.Or(given.Tokens, printed.usage.Tokens)}
	t.output = out.ending()
	s.count(func(all *tally) {
		all.usage, all.priced[script] = plus(all.usage, t.usage), all.priced[script] || t.usage.CostUSD > 0
	})
	switch {
	case status != 0:
		t.failed = &failure{reason: "the agent " + ended, output: t.output}
	case printed.isError:
		t.failed = &failure{reason: "the agent reported an error", output: t.output}
	case unreadable != nil:
		t.failed = &failure{reason: "the file CRUMBS_RESULT " + unreadable.Error(), output: t.output}
	}
	return t, err
}
