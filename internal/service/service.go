// Package service implements the API on a store. Every rule about what may be
// written is here, once, for the daemon and for direct mode alike.
//
// A write checks all that it can before it adds its first event, and the store
// drops the events of a draft that fails, so a refused write changes nothing. Any
// effect outside the logs therefore belongs with the answer, not with the draft.
package service

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"sync/atomic"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/service/prompt"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Service is the one implementation of rpc.API.
type Service struct {
	store *store.Store
	// searched is set by the first search.
	searched atomic.Bool
	beadsLag beads.LagChecker
	// templates are those that Pin has read, by path.
	templates map[string]*prompt.Template
}

var _ rpc.API = (*Service)(nil)

// OpenStore returns a workspace's store, which reads a beads folder in place until it has logs of its own.
func OpenStore(ws *workspace.Workspace) *store.Store {
	st := store.Open(ws, time.Now)
	st.InPlace = beads.InPlace
	return st
}

// New returns the API of a store.
func New(st *store.Store) *Service {
	return &Service{store: st}
}

// trust is looked up each time, since it moves if git init runs after the store was opened.
func (s *Service) trust() store.TrustList { return store.TrustListOf(s.store.Workspace()) }

// Actor is the name that signs a write: the one given, else CRUMBS_ACTOR, else the login name.
func Actor(given string) string {
	if name := cmp.Or(given, os.Getenv("CRUMBS_ACTOR"), os.Getenv("USER"), os.Getenv("LOGNAME")); name != "" {
		return name
	}
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return "unknown"
}

// read answers from the current state.
func read[R any](ctx context.Context, s *Service, answer func(*store.State) (R, error)) (result R, err error) {
	err = s.store.Read(func(state *store.State) (err error) {
		rpc.Warn(ctx, state.Warnings...)
		if state.InPlace {
			s.warnOfLag(ctx)
		}
		result, err = answer(state)
		warnOfWorkflows(ctx, state, err)
		return err
	})
	return result, err
}

// readIssue answers about one issue that is not deleted.
func readIssue[R any](ctx context.Context, s *Service, id string, answer func(*index.Node) (R, error)) (R, error) {
	return read(ctx, s, func(state *store.State) (result R, err error) {
		n, err := findLive(state, id)
		if err != nil {
			return result, err
		}
		return answer(n)
	})
}

// write appends what draft adds, and answers from the state after it.
func write[R any](ctx context.Context, s *Service, w rpc.Write, draft func(*store.Tx) error, answer func(*store.Outcome) (R, error)) (result R, err error) {
	if size := len(w.RequestID); size > 0 && (size < 16 || size > 64) {
		return result, crumb.Errorf(crumb.Invalid, "request_id must have 16 to 64 characters, so that no other request has it")
	}
	digest, err := callDigest(ctx, w)
	if err != nil {
		return result, err
	}
	drafted, commit := false, s.store.Write
	if p, ok := request.Value[request.Call](ctx).Params.(interface{ IsDryRun() bool }); ok && p.IsDryRun() {
		commit = s.store.Rehearse
	}
	err = commit(ctx, Actor(w.Actor), w.RequestID, func(tx *store.Tx) error {
		drafted, tx.Call, tx.Token = true, digest, w.Claim
		rpc.Warn(ctx, tx.Warnings...)
		err := draft(tx)
		warnOfWorkflows(ctx, tx.State, err)
		return err
	}, func(outcome *store.Outcome) (err error) {
		if !drafted {
			if err := checkRepeat(w, digest, outcome); err != nil {
				return err
			}
		}
		result, err = answer(outcome)
		if log := rpc.LoggerOf(ctx); log != nil && err == nil && len(outcome.Written) > 0 {
			log(entryOf(outcome))
		}
		return err
	})
	return result, err
}
