package render

import (
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Changed prints the issues that a write touched, after a verb such as "Created".
func (p *Printer) Changed(verb string, views ...crumb.View) {
	p.issues(views, func(v *crumb.View) row {
		return row{cells: []cell{{p.verb(verb), cyan.of(v.ID)}}, text: plain.of(v.Title)}
	})
}

// Closed prints the issues that were closed, and what that freed.
func (p *Printer) Closed(result rpc.CloseResult) {
	p.Changed("Closed", result.Closed...)
	p.Freed("ready", result.BecameReady)
	p.Freed("close-eligible", result.CloseEligible)
}

// Freed prints the ids that a write has brought into a state, such as "ready".
func (p *Printer) Freed(state string, ids []string) {
	if !p.Terminal {
		for _, id := range ids {
			p.Fields(id, "now "+state)
		}
	} else if len(ids) > 0 {
		when := "Now "
		if p.DryRun {
			when = "Then "
		}
		p.runOn(cell{bold.of(when + state + ": ")}, cyan.of(strings.Join(ids, " ")))
	}
}

// Done prints a verb and what it was done to or, when piped, only the latter.
func (p *Printer) Done(verb, object string) {
	if p.Terminal {
		p.line(green.of(verb+" "), cyan.of(object))
	} else {
		p.Fields(object)
	}
}

// Edits tells a person what a write changed, after the issues that it changed.
func (p *Printer) Edits(e *crumb.LogEntry) {
	for _, g := range p.group(e.Issues) {
		indent := "  "
		if g.ids != nil {
			p.paragraph(indent, cyan, strings.Join(g.ids, " "))
			indent += "  "
		}
		for _, edit := range g.edits {
			p.paragraph(indent, plain, edit)
		}
	}
}

// Undone prints the entry of an undo.
func (p *Printer) Undone(e crumb.LogEntry) {
	if !p.Terminal {
		p.Log([]crumb.LogEntry{e})
		return
	}
	p.line(p.verb("Undid"), yellow.of(e.Undoes))
	var rows []row
	for _, issue := range e.Issues {
		rows = append(rows, row{cells: []cell{{cyan.of(issue.ID)}}, text: plain.of(strings.Join(p.group([]crumb.Edited{issue})[0].edits, ", ")), aside: dim.of(issue.Title), whole: true})
	}
	p.table("  ", rows)
	if !p.DryRun {
		p.Note("Bring it back with: cr undo %s", e.Op)
	}
}

// verb says what a write has done or, in a dry run, what it would do.
func (p *Printer) verb(done string) span {
	if p.DryRun {
		return yellow.of(fmt.Sprintf("Would %s ", map[string]string{
			"Updated": "update", "Closed": "close", "Deleted": "delete", "Reopened": "reopen", "Opened again": "open again", "Deferred": "defer", "Undid": "undo",
			"Released": "release",
		}[done]))
	}
	return green.of(done + " ")
}
