package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// joinRemote is the first sync of a run. What earlier runs have landed only here goes ahead
// of their closes, or another machine would start the issues that waited for that code without it.
func (r *run) joinRemote(ctx context.Context) error {
	backlog, err := r.client.SyncStatus(ctx)
	if err == nil && backlog.Mode == gitsync.WithRemote {
		r.branch.remote = backlog.Remote
		err = git.ClearStaleLock(ctx, filepath.Join(r.ws.GitDir, r.branch.tracking()+".lock"))
		if err == nil {
			_, err = r.branch.current(ctx)
		}
	}
	if err == nil {
		err = r.sync(ctx)
	}
	return err
}

// leaveRemote is the last sync of a run. The local branch then has the code of all that other machines have closed.
func (r *run) leaveRemote(ctx context.Context) error {
	err := r.sync(ctx)
	if err == nil {
		_, err = r.branch.current(ctx)
	}
	return err
}

// sync exchanges events with the other machines.
func (r *run) sync(ctx context.Context) error {
	result, err := r.client.Sync(ctx, "")
	if err == nil && result.Mode != gitsync.WithRemote {
		err = crumb.Errorf(crumb.Refused, "--sync needs a git remote, and there is none").WithHint("add one, or run without --sync")
	}
	return err
}

// keepInTouch renews this clone's claims, and exchanges what has happened with the other machines.
func (d *dispatcher) keepInTouch(ctx context.Context) {
	var told *crumb.Error
	for request.Pause(ctx, min(time.Duration(d.Lease)/6, 5*time.Second)) == nil {
		held, _ := d.ownClaims(ctx)
		for _, uid := range held {
			// The job of a claim that has just ended finds that out by itself.
			_, _ = rpc.Heartbeat.Call(ctx, d.client, &rpc.HeartbeatParams{IssueParams: rpc.IssueParams{ID: crumb.ByUID + uid}, Write: rpc.Write{Actor: d.actor}})
		}
		err := d.sync(ctx)
		if err == nil || ctx.Err() != nil {
			told = nil
		} else if failure := crumb.AsError(err); told == nil || failure.Kind != told.Kind { // an outage's words may differ each time
			told = failure
			d.tell(Event{Kind: Note, Message: err.Error()})
		}
	}
}

// awaitsOthers reports whether another machine's work may yet free an issue, or lapse.
func (d *dispatcher) awaitsOthers(ctx context.Context) bool {
	if !d.Sync {
		return false
	}
	list, _ := d.worklist(ctx) // the summary reports a fault
	return slices.ContainsFunc(list.Leased, func(uid string) bool { return d.passed[uid].why == nil })
}

// persist repeats a step for as long as the remote is out of reach, and the run has patience.
func (r *run) persist(ctx context.Context, worker int, step func() error) error {
	var waited time.Duration
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := step()
		failure, isOurs := errors.AsType[*crumb.Error](err)
		if !r.Sync || !isOurs || failure.Kind != crumb.Failure || waited >= time.Duration(r.Patience) || git.IsRejected(err) {
			return err
		}
		r.tell(Event{Kind: Waiting, Worker: worker, Message: err.Error()})
		if err := request.Pause(ctx, pause); err != nil {
			return context.Cause(ctx)
		}
		waited += pause
	}
}
