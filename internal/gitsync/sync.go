package gitsync

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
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
)

// Options say who syncs, and what else to do on the way.
type Options struct {
	// Actor names the committer where git has no identity.
	Actor string
	// Progress, if not nil, is told what is happening.
	Progress func(string)
	// Propose, if not nil, is asked before each push, with all of the branch absorbed,
	// for lines that are to count only if that push wins. They reach the logs after
	// it has. It returns none once an earlier proposal of its own is in the logs.
	Propose func(context.Context) (event.Batch, error)
}

// Sync exchanges events with the remote. On failure the result still says what was done.
func Sync(ctx context.Context, st *store.Store, options Options) (Result, error) {
	return inTurn(ctx, st, options, func(c *clone) error {
		tip, err := c.begin(ctx)
		if err != nil {
			return err
		}
		return c.exchange(ctx, tip, options.Propose)
	})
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
		if c.result = result; c.remote == "" {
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
	if err != nil {
		return nil, err
	}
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
		if s != tip && s.commit != c.mark.Commit {
			if err := c.take(ctx, s); err != nil {
				return nil, err
			}
		}
	}
	return tip, fetchErr
}

// take absorbs what a commit has and the logs lack.
func (c *clone) take(ctx context.Context, s *snapshot) error {
	d, err := c.compare(ctx, s)
	if err != nil {
		return err
	}
	return c.absorb(ctx, d.incoming)
}

// receive is take, and returns what is then left to send.
func (c *clone) receive(ctx context.Context, s *snapshot) (difference, error) {
	d, err := c.compareWhole(ctx, s)
	if err == nil && d.damaged {
		err = c.passOnWarnings(ctx)
	}
	if err != nil || d.incoming.Empty() {
		return d, err
	}
	if err := c.absorb(ctx, d.incoming); err != nil {
		return d, err
	}
	// The next mark must cover the lines just appended, or they would be sent back.
	return c.compareWhole(ctx, s)
}

// exchange receives from tip and pushes onto it, until a push wins or there is nothing to push.
func (c *clone) exchange(ctx context.Context, tip *snapshot, propose func(context.Context) (event.Batch, error)) error {
	var pushErr error
	for pushes, locked, began := 0, 0, time.Now(); ; {
		d, err := c.receive(ctx, tip)
		if err != nil {
			return err
		}
		if !c.ws.HasStore() {
			return c.noStore()
		}
		var proposal event.Batch
		if propose != nil {
			// Here shows a push that landed although git reported failure.
			if proposal, err = propose(ctx); err != nil || proposal.Empty() {
				return cmp.Or(err, c.settle(ctx, d))
			}
		} else if d.outgoing.Empty() {
			return c.settle(ctx, d)
		}
		if pushes == maxPushes || locked == maxLockedPushes {
			failure := crumb.Errorf(crumb.Failure, "cannot push %s to %s:\n%v", c.branch, c.remote, pushErr)
			if propose != nil {
				return failure.WithHint("the change was not made, here or on %s", c.remote)
			}
			return failure.WithHint("nothing is lost: the events are in this clone, and the next cr sync sends them")
		}
		lines := d.outgoing
		for log := range lines {
			lines[log] = append(lines[log], proposal[log]...)
		}
		c.say("Committing the events")
		commit, err := c.commit(ctx, tip, lines, proposal.Empty())
		if err != nil {
			return err
		}
		if pushErr = c.push(ctx, commit); pushErr == nil {
			c.result.Sent += count(lines)
			return c.won(ctx, commit, d.read, proposal)
		} else if c.remote == "" {
			return pushErr
		}
		pushes++
		// Clones that lost together must not try again together.
		time.Sleep(rand.N(1 + min(time.Since(began), 2*time.Second)*time.Duration(min(2*pushes, maxSpread))))
		began = time.Now()
		next, err := c.fetch(ctx)
		switch {
		case err != nil:
			return crumb.Errorf(crumb.Failure, "cannot tell whether the push of %s reached %s:\n%v\n%v", c.branch, c.remote, pushErr, err).
				WithHint("nothing is lost: run cr sync, which finds out, when %s can be reached", c.remote)
		case next.commit == commit:
			c.result.Sent += count(lines)
			return c.won(ctx, commit, d.read, proposal)
		case next != tip:
			tip = next
		case strings.Contains(pushErr.Error(), "cannot lock ref"):
			locked++
		default:
			pushes = maxPushes // it was refused, and would be again
		}
	}
}

// won finishes after a push of commit, which holds the given prefixes of the logs and the proposal.
func (c *clone) won(ctx context.Context, commit string, read [event.LogCount]prefix, proposal event.Batch) error {
	s, err := c.snapshot(commit)
	if err != nil {
		return err
	}
	d := difference{snapshot: s, read: read}
	if !proposal.Empty() {
		if _, err := c.store.Absorb(ctx, proposal); err != nil {
			return crumb.AsError(err).WithHint("the push has landed: run cr sync to bring it into this clone")
		}
		if d, err = c.compare(ctx, s); err != nil {
			return err
		}
	}
	return c.settle(ctx, d)
}

// settle records how far the logs and the branch agree, once all of the branch is absorbed.
func (c *clone) settle(ctx context.Context, d difference) error {
	setSeeded(c.ws)
	if d.commit == "" {
		return nil
	}
	if d.outgoing.Empty() {
		saveMark(c.ws, d.commit, d.read)
	}
	return c.moveLocalBranch(ctx, d.commit)
}

func (c *clone) noStore() error {
	if c.ws.Exists() {
		return crumb.Errorf(crumb.Refused, "this project's issues are in .beads, so Crumbs has nothing to sync").
			WithHint("copy them into a store of its own with: cr import-beads")
	}
	return crumb.Errorf(crumb.NoProject, "there is no %s folder here, and no branch %s to make one from", workspace.StoreName, c.branch).
		WithHint("start a tracker with: cr init")
}
