package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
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
		text, err := cmdline.ReadText(c.TextFile)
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
		if err == nil {
			err = confirm("Erase the text from " + render.Erasable(found) + "? It cannot be brought back.")
		}
		if err != nil {
			return err
		}
	}
	return call(ctx, a, rpc.Erase, &c.EraseParams, nil, a.out.Erased)
}

// canAsk reports whether a person would see a question.
func canAsk() bool { return term.IsTerminal(int(os.Stderr.Fd())) }

// confirm asks at the terminal itself, since stdin may be carrying the command's input.
func confirm(question string) error {
	tty, err := os.Open("/dev/tty")
	if err != nil || !canAsk() {
		return crumb.Errorf(crumb.Invalid, "there is no terminal to ask at: %s", question).WithHint("to go ahead, add --yes")
	}
	defer tty.Close()
	fmt.Fprintf(os.Stderr, "%s [y/N] ", render.CleanLine(question))
	line, _ := bufio.NewReader(tty).ReadString('\n') // no answer is no
	if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
		return crumb.Errorf(crumb.Refused, "the answer was %.20q, so nothing was changed", cmp.Or(answer, "no"))
	}
	return nil
}
