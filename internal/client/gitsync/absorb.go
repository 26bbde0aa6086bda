package gitsync

import (
	"context"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/union"
)

// absorb appends the lines that only the branch has to the logs, and notes what they upset.
func (c *clone) absorb(ctx context.Context, d *difference) error {
	lines := d.incoming
	c.warnUnfit(ctx, d.unfit)
	if lines.Empty() {
		return nil
	}
	c.say("Taking in the events")
	if Empty(c.ws) {
		setUnseeded(c.ws)
	}
	// This also loads the index before the lock is taken.
	if _, err := c.bind(ctx, d); err != nil {
		return err
	}
	var before stakes
	err := c.store.Read(func(state *store.State) error {
		c.warn(ctx, state.Warnings...)
		before = stakesOf(state)
		return nil
	})
	if err == nil {
		lines, err = c.store.Absorb(ctx, lines)
	}
	if err != nil {
		return err
	}
	c.result.Received += count(lines)
	return c.store.Read(func(state *store.State) error {
		c.result.Collisions = append(c.result.Collisions, before.collisions(state)...)
		c.result.LostClaims = append(c.result.LostClaims, before.lostClaims(state)...)
		return nil
	})
}

// bind fixes the meaning of this clone's lines that have no uid, and reports whether there were any.
func (c *clone) bind(ctx context.Context, d *difference) (bool, error) {
	unsent := sync.OnceValue(func() *union.Set { return union.Of(event.Issues, nil, d.outgoing[event.Issues]) })
	return c.store.Bind(ctx, func(line string) bool { return !unsent().Has(line) })
}

// hasLoose reports whether any line names an issue by its id alone.
func hasLoose(lines event.Batch) bool {
	var (
		decoder event.Decoder
		h       event.Head
	)
	for log := range event.LogCount {
		for _, line := range (jsonl.Block{Data: lines[log]}).Lines() {
			if decoder.Decode(log, codec.Shared(line), &h) == nil && (h.Refs()[0].Loose() || h.Refs()[1].Loose()) {
				return true
			}
		}
	}
	return false
}
