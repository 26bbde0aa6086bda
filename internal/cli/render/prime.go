package render

import (
	"fmt"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const guide = `# Crumbs tracks this project's work
cr claim --next              take the next ready issue (exit 4: none)
cr next ID                   what to do on it now, and how to report
cr show ID                   read it, with its blockers and comments
cr phase complete ID cook --payload '{"intent":"..."}'
cr comment add ID TEXT       leave a note for the next agent
cr close ID --reason TEXT    finish; runs its verify gate
cr release ID [--failed]     give it up
cr create TITLE [-t bug] [-p 0-4] [--parent ID] [--depends-on ID]
cr remember TEXT             a note for all later agents
cr ready | list | stuck | search WORDS | sync
Add --fields id,title for short JSON. See cr --help.
`

const workerGuide = `# Crumbs tracks this project's work
%s
cr show ID                   read an issue, with its blockers and comments
cr comment add ID TEXT       leave a note for the next agent
cr create TITLE [-d TEXT]    file other work that you notice
cr remember TEXT             a note for all later agents
cr list | search WORDS
`

// Briefing prints how to use cr and where the work stands. It is for a model, so it is the same on a terminal.
func (p *Printer) Briefing(b rpc.Briefing) {
	if b.Rules == "" {
		p.write(guide)
	} else {
		p.write(fmt.Sprintf(workerGuide, b.Rules))
	}
	if b.ReadOnly {
		p.write("Issues are read from .beads; to write, first run cr import-beads.\n")
	}
	if b.StuckTotal > 0 {
		p.headlines(fmt.Sprintf("Stuck, for a person to see to (%d)", b.StuckTotal), b.Stuck)
	}
	if b.InProgressTotal > 0 {
		p.headlines(fmt.Sprintf("In progress (%d)", b.InProgressTotal), b.InProgress)
	}
	if len(b.Rework) > 0 {
		p.headlines("Rework due", b.Rework)
	}
	p.headlines(fmt.Sprintf("Ready (%d; %d blocked)", b.ReadyTotal, b.BlockedTotal), b.Ready)
	if b.MemoriesTotal > 0 {
		p.write(fmt.Sprintf("\n## Memories (%d; all in full: cr memories)\n", b.MemoriesTotal))
	}
	for _, m := range b.Memories {
		p.Line("%s: %s", m.ID, m.Text)
	}
}

func (p *Printer) headlines(heading string, issues []rpc.Headline) {
	p.write("\n## " + heading + "\n")
	for _, h := range issues {
		if h.Assignee != "" {
			h.Title += " @" + h.Assignee
		}
		if h.Why != "" {
			h.Title += " (stuck: " + string(h.Why) + ")"
		}
		p.Line("%s P%d %s", h.ID, h.Priority, h.Title)
	}
}
