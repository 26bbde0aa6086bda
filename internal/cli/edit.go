package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/form"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type editCmd struct {
	rpc.IssueParams

	uid, path string
	// base is the form that the file was made from.
	base form.Form
}

func (c *editCmd) run(ctx context.Context, a *app) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !isTerminal(os.Stdin) {
		return crumb.Errorf(crumb.Invalid, "there is no terminal for an editor, and EDITOR names none").WithHint("change fields with: cr update %s --help", c.ID)
	}
	// A write that changes nothing finds out, before any typing, whether this one may be made.
	issues, err := rpc.Update.Call(ctx, a.client(), &rpc.UpdateParams{Targets: rpc.Targets{ID: c.ID}, AddLabel: crumb.List{""}})
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "cr-edit-")
	if err != nil {
		return err
	}
	c.uid, c.path, c.base = crumb.ByUID+issues[0].UID, filepath.Join(dir, "issue.md"), form.Of(&issues[0], time.Local)
	untouched := c.base.Text()
	for err = c.write(c.base); err == nil; {
		if err = runEditor(cmp.Or(editor, "vi"), c.path); err != nil {
			break
		}
		if err = c.save(ctx, a); err == nil {
			return os.RemoveAll(dir)
		}
		if failure := crumb.AsError(err); isTerminal(os.Stdin) && !a.JSON {
			render.Complain(os.Stderr, failure.Message, failure.Hint)
			if confirm("Edit it again?") == nil {
				err = nil
				continue
			}
			failure.Message, failure.Hint = "nothing was changed", ""
			err = failure
		}
	}
	if text, unread := os.ReadFile(c.path); unread == nil && (len(text) == 0 || string(text) == untouched) {
		return cmp.Or(err, os.RemoveAll(dir))
	}
	failure := crumb.AsError(err)
	return failure.WithHint("%s", strings.TrimPrefix(failure.Hint+"; what you wrote is kept in "+c.path, "; "))
}

func (c *editCmd) write(f form.Form) error {
	return os.WriteFile(c.path, []byte(f.Text()), 0o600)
}

// runEditor runs the user's own command line, as git does.
func runEditor(editor, path string) error {
	cmd := exec.Command("sh", "-c", editor+` "$@"`, editor, path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	if isTerminal(os.Stdout) {
		cmd.Stdout = os.Stdout
	}
	// Ctrl-C is the editor's.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %q failed (%w), so nothing was changed", editor, err)
	}
	return nil
}

// save writes what was changed in the file, on top of what others have changed meanwhile.
func (c *editCmd) save(ctx context.Context, a *app) error {
	text, err := cmdline.ReadText(c.path)
	if err != nil {
		return err
	} else if strings.TrimSpace(text) == "" {
		return crumb.Errorf(crumb.Invalid, "the file is empty, so nothing was changed")
	}
	mine, err := form.Parse(text, c.base)
	if err != nil {
		return err
	}
	if strings.Count(text, form.Marker) > strings.Count(c.base.Text(), form.Marker) {
		return crumb.Errorf(crumb.Conflict, "the file still has both versions of a text, after %s", form.Marker)
	}
	for {
		now, err := c.current(ctx, a)
		if err != nil {
			return err
		}
		err = c.apply(ctx, a, mine, &now)
		// A conflict is tried again only if the issue has moved on since it was read.
		if after, _ := c.current(ctx, a); !crumb.IsKind(err, crumb.Conflict) || after.UpdatedAt.Equal(now.UpdatedAt) || errors.Is(err, errClash) {
			return err
		}
	}
}

var errClash = crumb.Errorf(crumb.Conflict, "the file now has both versions")

func (c *editCmd) current(ctx context.Context, a *app) (crumb.View, error) {
	return rpc.Progress.Call(ctx, a.client(), &rpc.ViewParams{IssueParams: rpc.IssueParams{ID: c.uid}})
}

func (c *editCmd) apply(ctx context.Context, a *app, mine form.Form, now *crumb.View) error {
	theirs := form.Of(now, time.Local)
	merged, clashes := form.Merge(mine, c.base, theirs, func(mine, base, theirs string) (string, bool) {
		return mergeLines(ctx, mine, base, theirs)
	})
	if len(clashes) > 0 {
		c.base = theirs
		return cmp.Or(c.write(merged), fmt.Errorf("someone else has changed the %s of %s too, so nothing was saved: %w", strings.Join(clashes, " and "), now.ID, errClash))
	}
	update, err := merged.Changes(&theirs)
	if err != nil || update == nil {
		return a.answer(now, err, func() { a.out.Note("Nothing was changed.") })
	}
	update.ID, update.IfUpdatedAt = c.uid, &now.UpdatedAt
	return change(ctx, a, rpc.Update, update, "Updated")
}

// mergeLines has git merge two versions of a text. Where it cannot, both are kept whole.
func mergeLines(ctx context.Context, mine, base, theirs string) (merged string, clashed bool) {
	names := []string{"yours", "base", "theirs"}
	dir, err := os.MkdirTemp("", "cr-merge-")
	if err == nil {
		defer os.RemoveAll(dir)
		for i, text := range []string{mine, base, theirs} {
			err = cmp.Or(err, os.WriteFile(filepath.Join(dir, names[i]), []byte(text+"\n"), 0o600))
		}
	}
	if err == nil {
		merged, err = git.Unattended(dir).Run(ctx, nil, append([]string{"merge-file", "--stdout"}, names...)...)
	}
	if err != nil && !strings.Contains(merged, form.Marker) {
		merged = form.Marker + "\n" + mine + "\n=======\n" + theirs + "\n>>>>>>> theirs"
	}
	return strings.TrimSuffix(merged, "\n"), err != nil
}
