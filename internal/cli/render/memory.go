package render

import "github.com/crumbs-tracker/crumbs/pkg/crumb"

// Memories prints each memory whole. In a pipe, each is one line.
func (p *Printer) Memories(all []crumb.Memory) {
	for _, m := range all {
		if !p.Terminal {
			p.Fields(m.ID, m.Text)
			continue
		}
		heading := []span{magenta.of(m.ID)}
		if !m.UpdatedAt.IsZero() {
			heading = append(heading, dim.of("  "+m.Author+"  "+p.when(m.UpdatedAt)))
		}
		p.line(heading...)
		p.prose("  ", m.Text)
	}
	if len(all) == 0 {
		p.Note("No memories. Add one with: cr remember TEXT")
	}
}
