package cli

import (
	"context"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type eraseCmd struct {
	rpc.EraseParams
	TextFile string `placeholder:"FILE" help:"Read the text to erase from FILE, or from stdin for -. A command line would leave it in the shell's history."`
	Yes      bool   `short:"y" help:"Do not ask first."`
}

func (c *eraseCmd) run(ctx context.Context, a *app) error {
	if c.TextFile != "" {
		text, err := c.readText()
		if err != nil {
			return err
		}
		// Spaces around it are what an editor or a paste adds, and a match must not depend on them.
		c.Text = strings.TrimSpace(text)
		if c.Text == "" {
			return crumb.Errorf(crumb.Invalid, "the text to erase is empty")
		}
	}
	c.Actor = a.client().Actor()
	if !c.DryRun && !c.Yes && canAsk() {
		preview := c.EraseParams
		preview.DryRun = true
		found, err := rpc.Erase.Call(rpc.OnWarning(ctx, func(crumb.Warning) {}), a.client(), &preview)
		if err == nil && found.Events+found.Files > 0 {
			err = confirm("Erase the text from " + render.Erasable(found) + "? It cannot be brought back.")
		}
		if err != nil {
			return err
		}
	}
	return call(ctx, a, rpc.Erase, &c.EraseParams, nil, func(r rpc.EraseResult) {
		ws, _ := a.client().Workspace() // the call has found both
		config, _ := ws.LoadConfig()
		a.out.Erased(r, ws.GitDir != "" && config.Storage == workspace.OnBranch)
	})
}

// readText keeps a secret that is typed off the screen.
func (c *eraseCmd) readText() (string, error) {
	if c.TextFile != "-" || !isTerminal(os.Stdin) {
		return cmdline.ReadText(c.TextFile)
	}
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	defer tty.Close()
	render.Ask(tty, "Type the text to erase, then Enter (it is not shown):")
	text, err := term.ReadPassword(int(os.Stdin.Fd()))
	_, _ = tty.WriteString("\n") // in place of the Enter that was not shown
	return string(text), err
}
