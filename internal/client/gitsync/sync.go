// Package gitsync carries the logs between clones on a branch of their own.
//
// A sync is a set union: it absorbs the lines that only the branch has, and
// pushes a commit with those that only the logs have. A push names the tip that it
// replaces, so it is a compare-and-swap. Only git's plumbing runs, which leaves HEAD, the index,
// the work tree and the stash alone, and no lock on the store is held meanwhile.
package gitsync

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// maxPushes bounds the pushes of one sync. Each that loses a race means that another clone's won.
	maxPushes = 50
	// maxLockedPushes bounds those that find the remote's branch locked and then unmoved.
	maxLockedPushes = 5
	// maxSpread is the longest pause before another try, in multiples of what the last one took.
	maxSpread = 16
	// maxLooks bounds the comparisons with one commit, since another program may never stop appending.
	maxLooks = 5
)

// Options say who syncs, and what else to do on the way.
type Options struct {
	// Actor names the committer where git has no identity.
	Actor string
	// Remote, if set, is where the user has said that the issues go from now on.
	Remote string
	// Progress, if not nil, is told what is happening.
	Progress func(string)
	// Propose, if not nil, is asked before each push, with all of the branch absorbed,
	// for lines that are to count only if that push wins. They reach the logs after
	// it has. It returns none once an earlier proposal of its own is in the logs.
	Propose func(context.Context) (event.Batch, error)
	// Along, if not nil, moves in the same atomic push as the proposal.
	Along *git.Move
}

// Sync exchanges events with the remote. On failure the result still says what was done.
func Sync(ctx context.Context, st *store.Store, options Options) (Result, error) {
	result, err := inTurn(ctx, st, options, func(c *clone) error {
		c.along = options.Along
		tip, err := c.begin(ctx)
		if err != nil {
			return err
		}
		return cmp.Or(c.exchange(ctx, tip, options.Propose), c.forgetHistory(ctx))
	})
	if err == nil && result.Mode == InTree {
		result.ToCommit, err = prepareInTree(ctx, st)
	}
	return result, err
}

// withClone calls use, unless the logs do not travel on a branch.
func withClone(ctx context.Context, st *store.Store, options Options, use func(*clone) error) (Result, error) {
	ws := st.Workspace()
	config, err := ws.LoadConfig()
	result := newResult(config)
	switch {
	case err != nil:
	case ws.GitDir == "":
		result.Mode = NoGit
	case config.Storage == workspace.InTree:
		result.Mode = InTree
		result.ToCommit, err = uncommitted(ctx, ws)
	default:
		c, err := openClone(ctx, st, config, options)
		if err != nil {
			return result, err
		}
		defer c.close()
		if err := c.chooseRemote(ctx, options.Remote); err != nil {
			return result, err
		}
		c.result, c.result.Remote = result, cmp.Or(c.remote, config.Remote)
		if c.remote == "" {
			c.result.Mode = NoRemote
		}
		err = use(c)
		return c.result, err
	}
	return result, err
}

// begin fetches the branch, and does meanwhile all that needs no network.
func (c *clone) begin(ctx context.Context) (*snapshot, error) {
	// A fetch may overwrite the only copy of lines that a force push took off the remote.
	earlier, err := c.known()
	if err = cmp.Or(err, c.checkPushAddress(ctx)); err != nil {
		return nil, err
	}
	shared, _ := c.at(c.sharedRef()) // known has read it
	var (
		local    sync.WaitGroup
		last     mark
		localErr error
	)
	local.Go(func() {
		localErr = cmp.Or(c.checkNotInUse(ctx), c.gather(ctx))
		last = loadMark(c.ws)
	})
	tip, fetchErr := c.fetch(ctx)
	local.Wait()
	if err := cmp.Or(localErr, c.useMark(last)); err != nil {
		return nil, err
	}
	for _, s := range earlier {
		if err := c.take(ctx, s, tip, s == shared); err != nil {
			return nil, err
		}
	}
	if fetchErr != nil {
		return nil, fetchErr
	}
	return tip, c.checkSource(ctx, tip)
}

// take absorbs what an earlier copy of the branch has and the logs lack, unless
// it is another tracker's. Once there is a remote, a local branch then goes: git push --all would publish it.
func (c *clone) take(ctx context.Context, s, tip *snapshot, shared bool) error {
	if s != tip && s.commit != c.mark.Commit {
		d, err := c.compare(s)
		if err != nil || !c.isOurs(ctx, d) {
			return err
		}
		if shared {
			if err := c.noteSource(s); err != nil {
				return err
			}
		}
		if err := c.absorb(ctx, d); err != nil {
			return err
		}
	}
	if local, err := c.at(c.localRef()); err != nil || local != s || c.remote == "" {
		return err
	}
	return c.dropRef(ctx, c.localRef(), s.commit)
}

// receive absorbs what a commit has and the logs lack, and returns what is then left to send.
func (c *clone) receive(ctx context.Context, s *snapshot) (*difference, error) {
	for round := 0; ; round++ {
		d, err := c.compareWhole(s)
		if err != nil {
			return nil, err
		}
		if !c.isOurs(ctx, d) {
			return nil, c.refuseOther(s)
		}
		// Whatever changes the logs is followed by another look. The next mark must cover
		// the lines just appended, or they would be sent back, and a line must not leave without its binding.
		changed := d.unscrubbed || !d.incoming.Empty()
		switch err = c.absorb(ctx, d); {
		case err != nil:
		case d.unscrubbed && d.incoming.Empty():
			c.mark, err = mark{}, c.store.Scrub(ctx)
		case !changed && hasLoose(d.outgoing):
			changed, err = c.bind(ctx, d)
		}
		if err == nil && d.damaged {
			err = c.passOnWarnings(ctx)
		}
		if err != nil || !changed || round == maxLooks {
			return d, err
		}
	}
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

func (c *clone) noStore() error {
	if c.ws.Exists() {
		return crumb.Errorf(crumb.Refused, "this project's issues are in .beads, so Crumbs has nothing to sync").
			WithHint("copy them into a store of its own with: cr import-beads")
	}
	return crumb.Errorf(crumb.NoProject, "there is no %s folder here, and no branch %s to make one from", workspace.StoreName, c.branch).
		WithHint("start a tracker with: cr init")
}
