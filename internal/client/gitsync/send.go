package gitsync

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// maxPushes bounds the pushes of one sync. Each that loses a race means that another clone's won.
	maxPushes = 50
	// maxLockedPushes bounds those that find the remote's branch locked and then unmoved.
	maxLockedPushes = 5
	// maxSpread is the longest pause before another try, in multiples of what the last one took.
	maxSpread = 16
)

// exchange receives from tip and pushes onto it, until a push wins or there is nothing to push.
func (c *clone) exchange(ctx context.Context, tip *snapshot, propose func(context.Context) (event.Batch, error)) error {
	var pushErr error
	for pushes, locked, began := 0, 0, time.Now(); ; {
		d, rewrite, err := c.prepare(ctx, tip)
		if err != nil {
			return err
		}
		var proposal event.Batch
		if propose != nil {
			// Here shows a push that landed although git reported failure.
			if proposal, err = propose(ctx); err != nil || proposal.Empty() {
				c.recordAgreement(d)
				return err
			}
		} else if d.outgoing.Empty() && !rewrite {
			c.recordAgreement(d)
			return nil
		}
		if pushes == maxPushes || locked == maxLockedPushes {
			return c.pushFailure(pushErr, rewrite, propose != nil)
		}
		lines := d.outgoing
		for log := range lines {
			lines[log] = append(lines[log], proposal[log]...)
		}
		c.say("Committing the events")
		commit, err := c.commit(ctx, d, lines, rewrite)
		if err != nil {
			return err
		}
		pushErr = c.push(ctx, commit, tip.commit, rewrite)
		if pushErr == nil {
			return c.won(ctx, commit, d.read, count(lines), proposal, rewrite)
		} else if c.remote == "" {
			return pushErr
		}
		pushes++
		// Clones that lost together must not try again together.
		_ = request.Pause(ctx, rand.N(1+min(time.Since(began), 2*time.Second)*time.Duration(min(2*pushes, maxSpread)))) // if ctx has ended, the fetch fails and says what that leaves open
		began = time.Now()
		next, err := c.fetch(ctx)
		switch {
		case err != nil:
			return crumb.Errorf(crumb.Failure, "cannot tell whether the push of %s reached %s:\n%v\n%v", c.branch, c.remote, pushErr, err).
				WithHint("nothing is lost: run cr sync, which finds out, when %s can be reached", c.remote)
		case next.commit == commit:
			return c.won(ctx, commit, d.read, count(lines), proposal, rewrite)
		case next != tip:
			tip = next
		case git.IsLocked(pushErr):
			locked++
		default:
			pushes = maxPushes // it was refused, and would be again
		}
	}
}

// prepare receives from tip, and makes every check that stands between the logs and a push.
func (c *clone) prepare(ctx context.Context, tip *snapshot) (d *difference, rewrite bool, err error) {
	if d, err = c.receive(ctx, tip); err != nil {
		return nil, false, err
	}
	if !c.ws.HasStore() {
		return nil, false, c.noStore()
	}
	if tip.commit == "" && d.outgoing.Empty() && !c.confirmed {
		return d, false, nil // there is no issue yet, here or there, and so no choice to hold the clone to
	}
	if err := c.checkNotFirstBranch(ctx, tip); err != nil {
		return nil, false, err
	}
	if err := cmp.Or(c.remember(tip), c.checkNoneReturned(d)); err != nil {
		return nil, false, err
	}
	if d.sendsErasure && c.result.Received > 0 {
		c.warn(ctx, crumb.Warning{Message: "events have arrived since this clone erased text, and they may have it too", Hint: "erase it again, and then run: cr sync"})
	}
	rewrite, err = c.mustRewrite(ctx, d)
	return d, rewrite, err
}

// checkNoneReturned stops, once, a push of lines that someone took out of a log and the spare brought back.
func (c *clone) checkNoneReturned(d *difference) error {
	found, err := copies.TakeReturned(c.ws, d.outgoing)
	if found == 0 {
		return err
	}
	return crumb.Errorf(crumb.Refused, "nothing was sent: lines that were changed or removed by hand (%d) have come back from the spare, and would have gone too", found).
		WithHint("to remove text for good, use cr erase; to send them as they are, run cr sync again")
}

func (c *clone) pushFailure(cause error, rewrite, proposed bool) error {
	failure := crumb.Errorf(crumb.Failure, "cannot push %s to %s:\n%v", c.branch, c.remote, cause)
	switch {
	case rewrite:
		return failure.WithHint("the branch still has erased text, and only a forced push can remove it: allow those on %s, and run cr sync again", c.branch)
	case proposed:
		return failure.WithHint("the change was not made, here or on %s", c.remote)
	}
	return failure.WithHint("nothing is lost: the events are in this clone, and the next cr sync sends them")
}

// won finishes after a push of commit, which holds the given prefixes of the logs and the proposal.
func (c *clone) won(ctx context.Context, commit string, read [event.LogCount]prefix, sent int, proposal event.Batch, rewritten bool) error {
	c.result.Sent += sent
	c.result.Rewritten = rewritten
	s, err := c.snapshot(commit)
	if err != nil {
		return err
	}
	d := &difference{snapshot: s, read: read}
	if !proposal.Empty() {
		if _, err := c.store.Absorb(ctx, proposal); err != nil {
			return crumb.AsError(err).WithHint("the push has landed: run cr sync to bring it into this clone")
		}
		if d, err = c.compare(s); err != nil {
			return err
		}
	}
	c.recordAgreement(d)
	return c.remember(s)
}

// recordAgreement records how far the logs and the branch agree, once all of the branch is absorbed.
func (c *clone) recordAgreement(d *difference) {
	setSeeded(c.ws)
	if d.commit != "" {
		c.saveMark(d)
	}
}
