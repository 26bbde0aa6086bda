package render

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"golang.org/x/term"
)

// KeepForPager keeps back what is printed from now on. If that is longer than the screen, Flush gives it to the pager.
func (p *Printer) KeepForPager() {
	if p.Terminal && p.paged == nil && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdin.Fd())) {
		p.paged = new(bytes.Buffer)
		p.out = bufio.NewWriter(p.paged)
	}
}

// showPaged shows what was kept back.
func (p *Printer) showPaged() error {
	_, height, _ := term.GetSize(int(os.Stdout.Fd())) // with no height, nothing is paged
	if pager := pagerCommand(); pager != "" && height > 0 && bytes.Count(p.paged.Bytes(), []byte("\n")) >= height {
		cmd := exec.Command("sh", "-c", pager)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(p.paged.Bytes()), os.Stdout, os.Stderr
		// As in git: colours pass, and the text stays on the screen.
		cmd.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FX")+"R", "LV=-c")
		// Ctrl-C is the pager's. Were it to end cr, the shell and the pager would both read the keyboard.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
		const notRunnable = 126
		if _ = cmd.Run(); cmd.ProcessState != nil && cmd.ProcessState.ExitCode() < notRunnable {
			p.paged.Reset()
		}
	}
	_, err := io.Copy(os.Stdout, p.paged)
	return err
}

func pagerCommand() string {
	for _, name := range []string{"CRUMBS_PAGER", "PAGER"} {
		if pager, set := os.LookupEnv(name); set {
			return strings.TrimSpace(pager)
		}
	}
	pager, _ := exec.LookPath("less") // with none there is no paging
	return pager
}
