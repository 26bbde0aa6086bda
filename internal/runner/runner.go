// Package runner is cr run: it turns ready issues into commits on a branch.
//
// It keeps no state that matters. The tracker says which phase is due, and git
// says what has landed. So each step is safe to repeat, and they go in this
// order: commit the work, then record the phase; move the branch, then close.
package runner

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// run is one run. Only the dispatcher's goroutine uses what mu does not guard and is not constant.
type run struct {
	Options
	client    *client.Client
	ws        *workspace.Workspace
	workflows workflow.Set
	// agent is Options.Agent as a script.
	agent string
	// actor is this clone's name for its runs, and began when this one did.
	actor string
	began time.Time
	tell  func(Event)

	repo   *repo
	branch *branch
	queue  queue
	outage outage
	// epic is the uid of the issue that the filters name with --epic.
	epic string
	// passed has the issues that are not to be started, by uid.
	passed map[string]passing

	mu    sync.Mutex
	tally tally
}

// open reads all that a run goes by, and changes nothing.
func open(ctx context.Context, c *client.Client, options Options, tell func(Event)) (r *run, err error) {
	r = &run{Options: options, client: c, began: time.Now(), passed: map[string]passing{}, tally: newTally()}
	var telling sync.Mutex
	r.tell = func(e Event) {
		telling.Lock()
		defer telling.Unlock()
		e.At = time.Now().UTC()
		tell(e)
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	r.workflows.All, err = c.Pin(ctx, options.Review)
	if err != nil {
		return nil, err
	}
	r.ws, _ = c.Workspace() // Pin has found it
	config, err := r.ws.LoadConfig()
	switch {
	case err != nil:
		return nil, err
	case !r.ws.HasStore():
		return nil, crumb.Errorf(crumb.Refused, "cannot run: the issues are only read, from .beads").WithHint("copy them in with: cr import-beads")
	case r.ws.GitDir == "":
		return nil, crumb.Errorf(crumb.Refused, "cannot run: work lands as commits, and this is no git repository").WithHint("make one with: git init")
	case config.Storage == workspace.InTree:
		return nil, crumb.Errorf(crumb.Refused, "cannot run on an in-tree store: each worktree would have issues of its own").
			WithHint("set storage: branch in %s", workspace.ConfigFile)
	}
	r.agent, err = agentScript(options.Agent, r.workflows.All)
	if err != nil {
		return nil, err
	}
	r.actor = actorOf(c.RunFiles())
	r.repo, err = openRepo(ctx, r.ws, c.RunFiles(), r.actor)
	if err != nil {
		return nil, err
	}
	r.branch, err = openBranch(ctx, r.repo, options.Into, config.SyncBranch)
	return r, err
}

// Run works until nothing more can be done, or ctx ends. It tells of each step, one at a time.
// The error is that of a run that could not start. The summary says what stopped one that did.
func Run(ctx context.Context, c *client.Client, options Options, tell func(Event)) (*Summary, error) {
	if options.Sync && c.Seed(ctx) != nil { // the clone is older than the sync branch
		if _, err := c.Sync(ctx, ""); err != nil {
			return nil, err
		}
	}
	r, err := open(ctx, c, options, tell)
	if err != nil {
		return nil, err
	}
	unlock, err := r.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.recover(ctx); err != nil {
		return nil, err
	}
	d := &dispatcher{run: r, jobs: map[string]*job{}, ended: make(chan *job), wake: make(chan struct{}, 1)}
	err = d.dispatch(ctx)
	if err != nil && !d.isPrepared && ctx.Err() == nil {
		return nil, err
	}
	if ctx.Err() != nil {
		err = crumb.Errorf(crumb.Failure, "it was interrupted").WithHint("nothing is lost: the same command carries on")
	}
	ctx = context.WithoutCancel(ctx)
	if r.Sync {
		err = cmp.Or(err, r.leaveRemote(ctx))
	}
	return r.summarize(ctx, err)
}

// find resolves --epic, and refuses filters that name nothing.
func (r *run) find(ctx context.Context) error {
	if r.Epic != "" {
		epic, err := r.show(ctx, r.Epic)
		if err != nil {
			return err
		}
		r.epic, r.Epic = epic.UID, crumb.ByUID+epic.UID
	}
	_, err := rpc.List.Call(ctx, r.client, &rpc.ListParams{Filter: rpc.Filter{Criteria: r.Criteria, Limit: 1}})
	return err
}

func (r *run) show(ctx context.Context, id string) (*crumb.Detail, error) {
	found, err := rpc.Show.Call(ctx, r.client, &rpc.ShowParams{Targets: rpc.Targets{ID: id}})
	if err != nil {
		return nil, err
	}
	return &found[0], nil
}
