package render

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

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
func (p *Printer) Erased(r rpc.EraseResult) {
	if r.DryRun {
		p.paragraph("", plain, "Would erase the text from "+Erasable(r)+".")
	} else {
		p.paragraph("", green, "Erased the text from "+Erasable(r)+".")
		p.paragraph("", plain, "Run cr sync to take it off the branch. Each other clone drops it at its next sync.")
	}
	p.heading("It cannot reach")
	for _, place := range r.OutOfReach {
		p.paragraph("  ", plain, "- "+place)
	}
	p.line()
	p.paragraph("", yellow, "If it is a secret, rotate it.")
}
