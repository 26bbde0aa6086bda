package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// grace is the time that a process has to end by itself, once it has been asked to.
const grace = 3 * time.Second

// site runs commands in a worktree, for an issue or for none.
type site struct {
	*run
	tree  *worktree
	issue *crumb.Detail
}

// failure is why an attempt came to nothing. Only its reason goes in the log.
type failure struct {
	reason, output string
	isConflict     bool
	// These are set for a command: which one it was, the commit that it ran on, and how it exited.
	step   string
	at     commit
	status int
}

func (s *site) say(e Event) {
	if s.tree != nil {
		e.Worker = s.tree.number
	}
	if s.issue != nil {
		e.Issue, e.Title = s.issue.ID, s.issue.Title
	}
	s.tell(e)
}

// setUp checks out a commit, and runs --setup on it.
func (s *site) setUp(ctx context.Context, at commit) (*failure, error) {
	if err := s.tree.reset(ctx, at); err != nil || s.Setup == "" {
		return nil, err
	}
	return s.command(ctx, "setup", s.Setup, at)
}

// testAt runs the check or the gate. Each starts from a clean checkout, since a check may change files before the gate runs.
func (s *site) testAt(ctx context.Context, step, script string, at commit) (*failure, error) {
	if failed, err := s.setUp(ctx, at); failed != nil || err != nil {
		return failed, err
	}
	return s.command(ctx, step, script, at)
}

// command runs the setup, the check or the gate.
func (s *site) command(ctx context.Context, step, script string, at commit) (*failure, error) {
	s.say(Event{Kind: Working, Phase: step})
	out := s.openTranscript(step + " at " + short(at.id))
	defer out.close()
	status, ended, err := s.execute(ctx, shell.Command{Script: script, Stdout: out, Stderr: out}, time.Duration(s.Timeout))
	if err != nil || status == 0 {
		return nil, err
	}
	reason, output := fmt.Sprintf("the %s %s at %s", step, ended, short(at.id)), out.ending()
	// The log says what the work was held to. A setup is no part of that, and may hold a registry's token.
	if step != "setup" {
		reason += ": " + strings.TrimSpace(script)
	} else {
		output = strings.TrimSpace(output) + "\n(the " + step + " is: " + strings.TrimSpace(script) + ")"
	}
	return &failure{reason: reason, output: output, step: step, at: at, status: status}, nil
}

// execute runs a command in the project's folder, and says in words how it ended. The error is set only if that was not its own doing.
func (s *site) execute(ctx context.Context, c shell.Command, limit time.Duration) (status int, ended string, err error) {
	c.Dir, c.Grace = s.tree.home(), grace
	c.Env = append(c.Env, "PWD="+c.Dir, client.RunVariable+"="+s.tree.gitDir, "CRUMBS_CLAIM=")
	limited, cancel := whileAwake(ctx, limit)
	defer cancel()
	status, err = c.Run(limited)
	switch {
	case err == nil:
		return status, fmt.Sprint("exited ", status), nil
	case ctx.Err() != nil:
		return 0, "", context.Cause(ctx)
	case errors.Is(err, context.DeadlineExceeded):
		return shell.TimedOut, fmt.Sprint("timed out after ", limit), nil
	}
	return 1, "was cut short (" + err.Error() + ")", nil
}

// whileAwake is context.WithTimeout for a clock that stands still while the machine sleeps or the process is stopped.
func whileAwake(ctx context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for left := limit; left > 0; left -= time.Second {
			if request.Pause(ctx, min(left, time.Second)) != nil {
				return
			}
		}
		cancel(context.DeadlineExceeded)
	}()
	return ctx, func() { cancel(nil) }
}
