package render

import (
	"fmt"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// mostItems keeps a list that needs nobody from pushing what does off the screen.
const mostItems = 8

// Summary prints how a run ended. What matters most comes last, where the eye is.
func (p *Printer) Summary(s *runner.Summary) {
	p.items(green.of("✓"), "Landed on "+s.Into, s.Landed, mostItems)
	p.items(plain.of("+"), "Filed by the agents, for the next run", s.Filed, mostItems)
	p.items(plain.of("○"), "Left", s.Left, mostItems)
	p.needsPerson(s.Stuck, s.PassedOver)
	p.line()
	headline := cell{green.f("%d landed", len(s.Landed))}
	add := func(st style, count int, what string) {
		if count > 0 {
			headline = append(headline, plain.of(", "), st.f("%d %s", count, what))
		}
	}
	add(boldRed, len(s.Stuck), "stuck")
	add(yellow, len(s.PassedOver), "passed over")
	add(plain, len(s.Left), "left")
	headline = append(headline, dim.of(" in "+elapsed(time.Duration(s.Seconds*float64(time.Second)))))
	if s.Usage != (crumb.Usage{}) {
		headline = append(headline, dim.of(", for "+usage(&s.Usage).text))
	}
	p.line(headline...)
	if s.Stopped != nil {
		p.paragraph("", yellow, "It stopped early: "+s.Stopped.Message)
		p.paragraph("  ", dim, s.Stopped.Hint)
	}
	next := func(label, command string) { p.line(plain.f("%-15s", label), bold.of(command)) }
	if s.Merge != "" {
		next("Take the work:", s.Merge)
	}
	if len(s.Stuck) > 0 {
		next("See why:", "cr show "+codec.ShellWord(s.Stuck[0].Issue))
	}
	if len(s.Stuck) > 0 && s.Stuck[0].Hint != "" {
		next("Try again:", s.Stuck[0].Hint+" --note TEXT")
	}
}

// Preview prints what a run would do.
func (p *Printer) Preview(preview *runner.Preview) {
	p.line(plain.f("%s would land work on %s.", Count(preview.Workers, "worker"), preview.Into))
	p.line()
	p.Workflows(preview.Workflows)
	p.items(plain.of("○"), "Ready, in this order", preview.Ready, len(preview.Ready))
	p.items(red.of("⊘"), "Not ready", preview.Left, len(preview.Left))
	p.needsPerson(preview.Stuck, preview.PassedOver)
	if preview.Prompt != "" {
		p.heading("The first prompt")
		p.line()
		p.Text(preview.Prompt)
	}
}

func (p *Printer) items(sign span, heading string, items []runner.Item, most int) {
	if len(items) == 0 {
		return
	}
	p.heading(fmt.Sprintf("%s (%d)", heading, len(items)))
	if !p.Terminal || len(items) <= most+1 {
		most = len(items)
	}
	var rows []row
	for _, item := range items[:most] {
		r := row{cells: []cell{{sign, plain.of(" "), cyan.of(item.Issue)}, {dim.f("%.7s", item.Commit)}}, text: plain.of(item.Title)}
		if item.Message != "" {
			r.notes = []span{dim.of(item.Message)}
		}
		rows = append(rows, r)
	}
	p.table("  ", rows)
	if most < len(items) {
		p.Note("  and %d more", len(items)-most)
	}
}

func (p *Printer) needsPerson(stuck, passed []runner.Item) {
	if len(stuck)+len(passed) > 0 {
		p.heading(fmt.Sprintf("Needs you (%d)", len(stuck)+len(passed)))
	}
	show := func(sign span, item runner.Item, why string) {
		p.table("  ", []row{{cells: []cell{{sign, plain.of(" "), cyan.of(item.Issue)}}, text: plain.of(item.Title)}})
		p.paragraph("    ", sign.style, CleanLine(why))
	}
	for _, item := range stuck {
		show(red.of("!"), item, "stuck ("+string(item.Why)+"): "+item.Message)
	}
	for _, item := range passed {
		show(yellow.of("…"), item, "passed over: "+item.Message)
		if item.Hint != "" {
			p.line(dim.of("    " + item.Hint))
		}
	}
}
