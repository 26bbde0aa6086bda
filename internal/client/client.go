// Package client is all that a program in the user's shell can do: call the API,
// run gates, sync, import and look after the daemon.
//
// It picks between the daemon and this process, and nothing else knows which it
// got. It prints nothing and handles no signal: warnings go to rpc.OnWarning,
// steps to OnProgress, and all waiting ends with its context.
package client

import (
	"cmp"
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Options say where a client works, for whom, and how.
type Options struct {
	// Dir is a folder in the project, which need not exist yet.
	Dir string
	// Actor signs the writes that name nobody. "" means the environment's choice.
	Actor string
	// Claim is the token for the writes that name none. "" means the environment's, if any.
	Claim    string
	NoDaemon bool
	// Brief says that one goroutine will make a few calls, and then call Finish. With no daemon, those use the cache.
	Brief bool
}

// Client is an rpc.Caller, and does the work that has no method too. Any number
// of goroutines may use it, each with params of its own, and no call queues behind another.
type Client struct {
	options Options
	// seeded is set once this is known not to be a fresh clone that lacks its issues.
	seeded atomic.Bool
	// idle are the connections to the daemon that no call is using.
	idle chan *rpc.Client

	mu sync.Mutex
	// ws never changes once find has succeeded.
	ws    *workspace.Workspace
	store *store.Store
	api   *service.Service
	// reached is set once a daemon has been there.
	reached bool
	// nextDial is when to look for a daemon again.
	nextDial time.Time
}

// New returns a client. It looks for the project at each use until there is one.
func New(options Options) *Client {
	off := os.Getenv("CRUMBS_NO_DAEMON")
	options.NoDaemon = options.NoDaemon || off != "" && off != "0" && off != "false"
	options.Claim = cmp.Or(options.Claim, os.Getenv("CRUMBS_CLAIM"))
	return &Client{options: options, idle: make(chan *rpc.Client, maxIdle)}
}

// Disconnect releases all that the client has open, once its last call has returned.
func (c *Client) Disconnect() {
	c.hangUp()
	if c.store != nil {
		c.store.Close()
	}
}

// Finish does what a brief client puts off until its answer is out: it builds the cache, if that was of no use.
func (c *Client) Finish() {
	if c.store != nil {
		c.store.BuildCache()
	}
}

// Actor is the name that signs this client's writes.
func (c *Client) Actor() string { return service.Actor(c.options.Actor) }

// sign says who is writing, where the caller has not.
func (c *Client) sign(w *rpc.Write) {
	w.Actor, w.Claim = cmp.Or(w.Actor, c.Actor()), cmp.Or(w.Claim, c.options.Claim)
}

// Workspace returns the project.
func (c *Client) Workspace() (*workspace.Workspace, error) { return c.find(workspace.Find) }

func (c *Client) find(look func(dir string) (*workspace.Workspace, error)) (_ *workspace.Workspace, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ws == nil {
		c.ws, err = look(c.options.Dir)
	}
	return c.ws, err
}

// ownStore opens the store in this process. A daemon sees what is appended to it as it sees any other program's lines.
func (c *Client) ownStore() *store.Store {
	st := c.openStore()
	st.LeaveCache() // work that has no method looks at most issues, and may not be run twice
	return st
}

func (c *Client) openStore() *store.Store {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store == nil {
		memory.PostponeGC()
		c.store = service.OpenStore(c.ws)
		c.api = service.New(c.store)
		if setting := os.Getenv("CRUMBS_CACHE"); c.options.Brief && setting == "always" {
			c.store.UseCache(0)
		} else if c.options.Brief && setting != "never" {
			c.store.UseCache(store.SmallLogs)
		}
	}
	return c.store
}

func (c *Client) local() rpc.Local {
	c.openStore()
	return rpc.Local{API: c.api}
}

// callHere makes a call in this process.
func (c *Client) callHere(ctx context.Context, op *rpc.Op, params any) (rpc.JSON, error) {
	if c.options.Brief && c.store == nil {
		go service.Warm(op)
	}
	if op == rpc.Erase.Op || op == rpc.Doctor.Op { // they work on the files
		c.ownStore()
	}
	// A call that the cache fails is made again, and must not warn twice.
	return c.local().Call(rpc.WarnOnce(ctx), op, params)
}
