package gitsync

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/union"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// part is some lines of a log, and the file that they come from.
type part struct {
	path string
	data []byte
}

// fitBeyond returns the lines of parts that are fit to travel and not in known,
// each once, and says where the unfit ones are. It adds to known.
func fitBeyond(known *union.Set, parts ...part) (lines []byte, unfit []string) {
	for _, p := range parts {
		for number, line := range known.Take(p.data) {
			if err := checkLine(line); err != nil {
				unfit = append(unfit, fmt.Sprintf("%s:%d: skipped a line that %v", p.path, number, err))
			} else {
				lines = append(append(lines, line...), '\n')
			}
		}
	}
	return lines, unfit
}

func checkLine(line []byte) error {
	if err := codec.Check(line); err != nil || line[0] == '{' {
		return err
	}
	return errors.New("is not a JSON object")
}

// count counts events. Bindings are the sync's own bookkeeping.
func count(lines event.Batch) (total int) {
	for _, data := range lines {
		total += bytes.Count(data, []byte("\n"))
	}
	return total - bytes.Count(lines[event.Issues], []byte(`"event_type":"binding"`))
}

// difference is how the logs and one commit differ.
type difference struct {
	*snapshot
	// incoming are the lines that only the commit has, and outgoing those that only the logs have.
	incoming, outgoing event.Batch
	// read is how much of the logs that covers.
	read [event.LogCount]prefix
	// rewound is set if the commit lacks some of the mark's lines. Then outgoing is not whole.
	rewound bool
	// damaged is set if the logs have new lines that are not fit to send.
	damaged bool
	// unfit says where the commit has new lines that are not fit to take.
	unfit []string
	// related is set if the logs and the commit have a line in common.
	related bool
	// exposed are the commit's files that hold erased text, without it. unscrubbed is set if the logs hold some.
	exposed      []part
	unscrubbed   bool
	sendsErasure bool
}

// gains are the lines of one log that lie beyond the mark.
type gains struct {
	ours part
	// before and after are the files that differ between the mark's commit and the one compared.
	before, after []part
}

// compare looks at what each side has gained since the mark.
func (c *clone) compare(s *snapshot) (*difference, error) {
	base, err := c.snapshot(c.mark.Commit)
	if err != nil {
		return nil, err
	}
	d := &difference{snapshot: s}
	var all [event.LogCount]gains
	// The logs are read against the order of writing, so that no issue travels without its edges.
	for _, log := range []event.Log{event.Phases, event.Issues, event.Deps} {
		var errs [3]error
		all[log].ours.data, d.read[log], errs[0] = c.mark.after(c.ws, log)
		all[log].before, errs[1] = c.changed(log, base, s)
		all[log].after, errs[2] = c.changed(log, s, base)
		if err := errors.Join(errs[:]...); err != nil {
			return nil, err
		}
	}
	if c.learnErasures(all[event.Issues]) && c.mark.Commit != "" {
		c.mark = mark{} // a new one may be about any line
		return c.compare(s)
	}
	for log := range event.LogCount {
		c.compareLog(d, log, all[log])
	}
	d.related = d.related || base.commit != "" && !d.rewound
	d.sendsErasure = new(erase.Set).Scan(d.outgoing[event.Issues])
	return d, nil
}

// learnErasures takes in the erasures among the gains, and reports whether any is new since the mark.
func (c *clone) learnErasures(g gains) (found bool) {
	found = new(erase.Set).Scan(g.ours.data)
	for _, p := range append([]part{g.ours}, g.after...) {
		found = c.erasures.Scan(p.data) || found
	}
	c.erasing = c.erasing || found
	return found
}

func (c *clone) compareLog(d *difference, log event.Log, g gains) {
	d.unscrubbed = c.erasures.Scrub(log, g.ours.data) || d.unscrubbed
	for i := 0; i < len(g.after) && !c.erasures.Empty(); i++ {
		if masked := bytes.Clone(g.after[i].data); c.erasures.Scrub(log, masked) {
			g.after[i].data = masked
			d.exposed, c.erasing = append(d.exposed, g.after[i]), true
		}
	}
	theirs, ours := union.Of(log, c.erasures, nil), union.Of(log, c.erasures, nil)
	for _, p := range g.after {
		theirs.Add(p.data)
	}
	for _, p := range g.before {
		d.rewound = theirs.Add(p.data) || d.rewound
	}
	if len(g.after) > 0 {
		for _, p := range append(g.before, g.ours) {
			ours.Add(p.data)
		}
		d.related = d.related || slices.ContainsFunc(g.after, func(p part) bool { return ours.HasAny(p.data) })
	}
	incoming, unfit := fitBeyond(ours, g.after...)
	d.incoming[log], d.unfit = incoming, append(d.unfit, unfit...)
	d.outgoing[log], unfit = fitBeyond(theirs, g.ours)
	d.damaged = d.damaged || len(unfit) > 0
}

// compareWhole is compare with every outgoing line, however the branch has been rewritten.
func (c *clone) compareWhole(s *snapshot) (*difference, error) {
	d, err := c.compare(s)
	if err != nil || !d.rewound {
		return d, err
	}
	c.mark = mark{}
	return c.compare(s)
}

func (c *clone) warnUnfit(ctx context.Context, unfit []string) {
	const most = 5
	if len(unfit) > most {
		unfit = append(unfit[:most], fmt.Sprintf("%d more lines were skipped", len(unfit)-most))
	}
	for _, message := range unfit {
		c.warn(ctx, crumb.Warning{Message: c.branch + ":" + message})
	}
}
