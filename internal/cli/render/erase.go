package render

import (
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Ask prints a question on a terminal, and leaves the cursor after it.
func Ask(tty *os.File, question string) {
	p := New(tty)
	p.write(strings.Join(p.lines(CleanLine(question), len(" yes")), "\n") + " ")
	_ = p.Flush() // a question that nobody sees gets no yes
}

// Erasable says where an erase finds its text.
func Erasable(r rpc.EraseResult) string {
	where := Count(r.Events, "event")
	if len(r.Issues) > mostIDs {
		where += " of " + SomeIDs(r.Issues)
	} else if len(r.Issues) > 0 {
		where += " of " + strings.Join(r.Issues, ", ")
	}
	if r.Files > 0 {
		where += " and " + Count(r.Files, "other file")
	}
	return where
}

// Erased prints what an erase did, and what is left for its user to do.
func (p *Printer) Erased(r rpc.EraseResult, onBranch bool) {
	if r.DryRun {
		p.paragraph("", plain, "Would erase the text from "+Erasable(r)+".")
	} else {
		p.paragraph("", green, "Erased the text from "+Erasable(r)+".")
		if onBranch {
			p.paragraph("", plain, "Run cr sync to take it off the branch. Each other clone drops it at its next sync.")
		}
	}
	p.heading("It cannot reach")
	for _, place := range r.OutOfReach {
		p.paragraph("  ", plain, "- "+place)
	}
	p.line()
	p.paragraph("", yellow, "If it is a secret, rotate it.")
}
