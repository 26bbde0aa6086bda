package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// dispatcher hands issues to workers.
type dispatcher struct {
	*run
	// idle are the workers without a job, once isPrepared is set.
	idle       []*worktree
	isPrepared bool
	// jobs are those in progress, by uid.
	jobs  map[string]*job
	ended chan *job
	wake  chan struct{}
}

// dispatch returns what stopped it, or nil if there is nothing more that it could start.
func (d *dispatcher) dispatch(ctx context.Context) (stopped error) {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer d.removeWorktrees()
	changes, err := d.client.Subscribe(ctx, &rpc.SubscribeParams{})
	if err == nil && d.Follow {
		err = d.prepare(ctx)
	}
	if err != nil {
		return err
	}
	background.Go(func() { d.watch(ctx, changes) })
	if d.Sync {
		background.Go(func() { d.keepInTouch(ctx) })
	}
	// A gate is trusted, and an outage ends, with no change in the tracker.
	again := time.NewTicker(2 * time.Second)
	defer again.Stop()
	for wasOver := false; ; {
		d.endLostJobs(ctx)
		var limit error
		if stopped == nil && ctx.Err() == nil {
			limit, stopped = d.fill(ctx)
		}
		if limit == nil && d.Follow {
			limit = d.atLimit("")
		}
		ended := cmp.Or(stopped, context.Cause(ctx), limit)
		isOver := len(d.jobs) == 0 && (ended != nil || !d.Follow && !d.awaitsOthers(ctx))
		if isOver && (wasOver || !d.Sync) {
			return ended
		}
		wasOver = isOver
		if isOver { // another machine's close may have arrived since fill looked
			continue
		}
		interrupted := ctx.Done()
		if len(d.jobs) > 0 { // they end with ctx, and say so
			interrupted = nil
		}
		select {
		case j := <-d.ended:
			stopped = cmp.Or(stopped, d.collect(j))
		case <-d.wake:
		case <-again.C:
		case <-interrupted:
		}
	}
}

func (d *dispatcher) watch(ctx context.Context, changes rpc.Subscription) {
	for {
		if _, err := changes.Next(ctx); err != nil && request.Pause(ctx, time.Second) != nil {
			return
		}
		select {
		case d.wake <- struct{}{}:
		default:
		}
	}
}

// fill gives each idle worker an issue. It returns the limit that kept one from starting, if any, or a fault.
func (d *dispatcher) fill(ctx context.Context) (limit, fault error) {
	for isStale := true; isStale && len(d.jobs) < d.Workers && !d.outage.isOn(); {
		isStale = false
		for issue, err := range d.startable(ctx, d.jobs) {
			if err == nil && hasPhaseDue(issue) {
				if reached := d.atLimit(issue.UID); reached != nil && issue.Claim == nil {
					return reached, nil
				} else if reached != nil {
					limit = reached
					continue
				}
			}
			if err == nil && !d.isPrepared {
				// That takes long, so the issues are looked at again after it.
				isStale, err = true, d.prepare(ctx)
				if err == nil {
					break
				}
			}
			if err == nil {
				err = d.start(ctx, issue)
			}
			if err != nil || len(d.jobs) == d.Workers {
				return limit, err
			}
		}
	}
	return limit, nil
}

// start claims an issue, unless someone else is quicker, and sets a worker on it.
func (d *dispatcher) start(ctx context.Context, issue *crumb.Detail) error {
	j := &job{run: d.run, tree: d.idle[0], issue: issue}
	if needsAgent(issue) || issue.Claim != nil {
		err := j.claim(ctx)
		if crumb.IsKind(err, crumb.Conflict) || crumb.IsKind(err, crumb.NotFound) {
			return nil
		} else if err != nil {
			return err
		}
		d.count(func(t *tally) { t.started[issue.UID] = true })
	}
	j.uid, d.idle, d.jobs[issue.UID] = issue.UID, d.idle[1:], j
	ctx, j.cancel = context.WithCancelCause(ctx)
	go func() {
		defer j.cancel(nil)
		j.do(ctx)
		d.ended <- j
	}()
	return nil
}

// collect takes back a worker, and returns the fault with which its job stops the run, if any.
func (d *dispatcher) collect(j *job) error {
	delete(d.jobs, j.uid)
	if j.left != nil {
		d.passed[j.uid] = passing{j.left, j.issue.Round}
	}
	// The worker that was used last has the warmest caches.
	d.idle = slices.Insert(d.idle, 0, j.tree)
	d.tell(Event{Kind: Idle, Worker: j.tree.number})
	return j.fault
}

// endLostJobs stops the work on issues that someone has taken away.
func (d *dispatcher) endLostJobs(ctx context.Context) {
	for uid, j := range d.jobs {
		params := &rpc.ShowParams{Targets: rpc.Targets{ID: crumb.ByUID + uid}, Projection: rpc.Projection{Fields: crumb.List{"claim"}}}
		found, err := rpc.Show.Call(ctx, d.client, params)
		if err == nil && j.token != "" && (found[0].Claim == nil || found[0].Claim.Token != j.token) {
			j.cancel(crumb.Errorf(crumb.ClaimLost, "the run's claim on it no longer stands"))
		}
	}
}
