package gitsync

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// part is some lines of a log, and the file that they come from.
type part struct {
	path string
	data []byte
}

type lineSet map[string]struct{}

func setOf(parts ...part) lineSet {
	set := lineSet{}
	for _, p := range parts {
		for _, line := range (jsonl.Block{Data: p.data}).Lines() {
			set[codec.Shared(line)] = struct{}{}
		}
	}
	return set
}

// add reports whether the line is new to the set.
func (s lineSet) add(line []byte) bool {
	before := len(s)
	s[codec.Shared(line)] = struct{}{}
	return len(s) > before
}

// beyond returns the lines of parts that are fit to travel and not in known,
// each once, and says where the unfit ones are. It adds to known.
func beyond(known lineSet, parts ...part) (lines []byte, unfit []string) {
	for _, p := range parts {
		for number, line := range (jsonl.Block{Data: p.data, First: 1}).Lines() {
			if !known.add(line) {
				continue
			}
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

func count(lines event.Batch) (total int) {
	for _, data := range lines {
		total += bytes.Count(data, []byte("\n"))
	}
	return total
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
}

// compare looks at what each side has gained since the mark.
func (c *clone) compare(ctx context.Context, s *snapshot) (d difference, err error) {
	base, err := c.snapshot(c.mark.Commit)
	if err != nil {
		return d, err
	}
	d.snapshot = s
	// The logs are read against the order of writing, so that no issue travels without its edges.
	for _, log := range []event.Log{event.Phases, event.Issues, event.Deps} {
		var ours part
		ours.data, d.read[log], err = c.mark.after(c.ws, log)
		before, beforeErr := c.changed(log, base, s)
		after, afterErr := c.changed(log, s, base)
		if err = errors.Join(err, beforeErr, afterErr); err != nil {
			return d, err
		}
		theirs := setOf(after...)
		for line := range setOf(before...) {
			d.rewound = theirs.add([]byte(line)) || d.rewound
		}
		var unfit []string
		if d.outgoing[log], unfit = beyond(theirs, ours); len(unfit) > 0 {
			d.damaged = true
		}
		if len(after) > 0 {
			d.incoming[log], unfit = beyond(setOf(append(before, ours)...), after...)
			c.warnUnfit(ctx, unfit)
		}
	}
	return d, nil
}

// compareWhole is compare with every outgoing line, however the branch has been rewritten.
func (c *clone) compareWhole(ctx context.Context, s *snapshot) (difference, error) {
	d, err := c.compare(ctx, s)
	if err != nil || !d.rewound {
		return d, err
	}
	c.mark = mark{}
	return c.compare(ctx, s)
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
