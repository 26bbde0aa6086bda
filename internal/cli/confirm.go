package cli

import (
	"bufio"
	"cmp"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// canAsk reports whether a person is there to answer.
func canAsk() bool { return isTerminal(os.Stdin) || isTerminal(os.Stdout) || isTerminal(os.Stderr) }

// confirm asks at the terminal itself, since any of the standard streams may lead elsewhere.
func confirm(question string) error {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil || !canAsk() {
		return crumb.Errorf(crumb.Invalid, "there is no terminal to ask at: %s", question).WithHint("to go ahead, add --yes")
	}
	defer tty.Close()
	render.Ask(tty, question+" [y/N]")
	line, _ := bufio.NewReader(tty).ReadString('\n') // no answer is no
	if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
		return crumb.Errorf(crumb.Refused, "the answer was %.20q, so nothing was changed", cmp.Or(answer, "no"))
	}
	return nil
}
