package render

import (
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func farEnd(d crumb.Dependency, near string) string {
	if d.FromID == near {
		return d.ToID
	}
	return d.FromID
}

func (p *Printer) edges(heading string, edges []crumb.Dependency, near string) {
	if len(edges) == 0 {
		return
	}
	rows := make([]row, len(edges))
	for i, d := range edges {
		state, text := statusIcon(crumb.ValueOf(d.Status), false), plain.of(crumb.ValueOf(d.Title))
		if d.Status == nil {
			state, text = dim.of("?"), dim.of("(not in this project)")
		}
		id := cyan.of(farEnd(d, near))
		rows[i] = row{cells: []cell{{state, plain.of(" "), id}, {dim.of(string(d.Type))}}, text: text}
		if !p.Terminal {
			rows[i].cells = []cell{{id}, {plain.of(string(d.Type))}, {plain.of(string(crumb.ValueOf(d.Status)))}}
		}
	}
	p.heading(heading)
	p.table("  ", rows)
}

// Dependencies prints the edges from an issue and those to it.
func (p *Printer) Dependencies(list rpc.DepListResult) {
	id, from, to := list.ID, list.Dependencies, list.Dependents
	if p.Terminal {
		p.line(cyan.of(id))
		if len(from)+len(to) == 0 {
			p.Note("It depends on nothing, and nothing depends on it.")
		}
		p.edges("Depends on", from, id)
		p.edges("Needed by", to, id)
		return
	}
	for _, d := range from {
		p.Fields(d.ToID, "dependency", string(d.Type), string(crumb.ValueOf(d.Status)), crumb.ValueOf(d.Title))
	}
	for _, d := range to {
		p.Fields(d.FromID, "dependent", string(d.Type), string(crumb.ValueOf(d.Status)), crumb.ValueOf(d.Title))
	}
}

// Edges prints the dependencies that a write touched, after a verb such as "Added".
func (p *Printer) Edges(verb string, edges ...crumb.Dependency) {
	for _, d := range edges {
		if p.Terminal {
			p.line(green.of(verb+" "), cyan.of(d.FromID), plain.of(" → "), cyan.of(d.ToID), dim.f("  %s", d.Type))
		} else {
			p.Fields(d.FromID, d.ToID, string(d.Type))
		}
	}
}
