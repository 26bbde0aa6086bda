package gitsync

import (
	"cmp"
	"context"
	"sync"
)

// maxLooks bounds the comparisons with one commit, since another program may never stop appending.
const maxLooks = 5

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
