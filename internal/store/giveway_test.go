package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// shared is a daemon's store. It has a damaged line, whose warning lets a test act from inside a query.
type shared struct {
	t *testing.T
	*store.Store
	api rpc.Local
}

func newShared(t *testing.T) shared {
	root := t.TempDir()
	lines := []byte("damaged\n")
	for i := range 1500 {
		lines = fmt.Appendf(lines, `{"id":"t-%d","uid":"u%[1]d","title":"Old","description":"zebra","updated_at":"2020-01-01T00:00:00Z"}`+"\n", i)
	}
	if err := os.Mkdir(filepath.Join(root, ".crumbs"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, ".crumbs", "issues.jsonl"), lines, 0o666); err != nil {
		t.Fatal(err)
	}
	st := service.OpenStore(&workspace.Workspace{Root: root, Tree: root})
	st.Shared = true
	t.Cleanup(st.Close)
	return shared{t, st, rpc.Local{API: service.New(st)}}
}

// call makes a call, and calls inside at the start of each run of it.
func (s shared) call(method, params string, inside func(run int)) string {
	op, run := rpc.Lookup(method), 0
	decoded, err := op.DecodeParams([]byte(params))
	if err != nil {
		s.t.Error(err)
		return ""
	}
	result, err := s.api.Call(rpc.OnWarning(context.Background(), func(w crumb.Warning) {
		if inside != nil && strings.Contains(w.Message, "skipped a line") {
			run++
			inside(run)
		}
	}), op, decoded)
	if err != nil {
		s.t.Error(err)
	}
	return string(result.Bytes())
}

// blockWrite starts a write and then a read of it, and returns once the query in progress is in their way.
func (s shared) blockWrite(done chan<- struct{}) {
	go func() {
		defer close(done)
		s.call("create", `{"id":"t-new","title":"New","description":"zebra"}`, nil)
		s.call("show", `{"id":"t-new"}`, nil)
	}()
	for !s.Overdue() {
		time.Sleep(time.Millisecond)
	}
}

func TestASlowQueryGivesWayAndStillAnswersWhole(t *testing.T) {
	for method, params := range map[string]string{
		"list": `{"all":true}`, "export": `{}`, "search": `{"words":["zebra"]}`, "log": `{"limit":0}`, "audit": `{"scope":"full"}`,
	} {
		t.Run(method, func(t *testing.T) {
			s, done, passed := newShared(t), make(chan struct{}), false
			before := s.call("export", `{}`, nil)
			if s.HasSecond() {
				t.Fatal("a query moved that was in nobody's way")
			}
			plain := shared{t, s.Store, rpc.Local{API: service.New(s.Store)}}
			old := plain.call(method, params, nil)
			got := s.call(method, params, func(run int) {
				if run == 1 {
					s.blockWrite(done)
					return
				}
				<-done
				passed = true
			})
			<-done
			if !passed {
				t.Error("a write and a read had to wait for the end of the query")
			}
			if got != old && got != plain.call(method, params, nil) {
				t.Errorf("the answer is neither that before the write nor that after it: %.300s", got)
			}
			if s.call("export", `{}`, nil) == before {
				t.Error("the write is missing")
			}
		})
	}
}

func TestAQueryThatMovesSeesEveryEarlierWrite(t *testing.T) {
	s := newShared(t)
	for i := range 3 {
		id := fmt.Sprint("t-round", i)
		s.call("create", fmt.Sprintf(`{"id":%q,"title":"New"}`, id), nil)
		done := make(chan struct{})
		got := s.call("list", `{}`, func(run int) {
			if run == 1 {
				go func() { s.call("create", `{"title":"Later"}`, nil); close(done) }()
				for !s.Overdue() {
					time.Sleep(time.Millisecond)
				}
			}
		})
		<-done
		if !strings.Contains(got, id) {
			t.Errorf("the list lacks %s", id)
		}
	}
}

func TestADryRunIsNotBrokenOffByAWriteThatWaitsForAnother(t *testing.T) {
	s, done := newShared(t), make(chan struct{})
	err := s.Rehearse(t.Context(), "ann", "", func(tx *store.Tx) error {
		return s.Read(func(*store.State) error {
			if s.HasSecond() {
				return errors.New("the dry run gave way")
			}
			s.blockWrite(done)
			tx.GiveWay()
			return nil
		})
	}, func(*store.Outcome) error { return nil })
	<-done
	if err != nil {
		t.Error(err)
	}
}

func TestAPageOfASearchGivesWayWhileItReadsTheText(t *testing.T) {
	s, done := newShared(t), make(chan struct{})
	found := 0
	err := s.Read(func(state *store.State) error {
		matches := state.Matches([]string{"old", "zebra"}, state.Select(index.Query{}, false), true)
		if !s.HasSecond() {
			s.blockWrite(done)
		}
		found = len(slices.Collect(matches))
		return nil
	})
	<-done
	if err != nil || found != 1500 || !s.HasSecond() {
		t.Errorf("found %d, gave way: %v, error: %v", found, s.HasSecond(), err)
	}
}

func TestASearchThatTheCacheFailsBuildsNoIndexOfTheText(t *testing.T) {
	ws := newShared(t).Workspace()
	for range 2 { // the first builds the cache
		st := service.OpenStore(ws)
		st.UseCache(0)
		shared{t, st, rpc.Local{API: service.New(st)}}.call("search", `{"words":["zebra"],"limit":1}`, nil)
		st.BuildCache()
		if err := st.Read(func(state *store.State) error {
			if state.IndexSomeText() {
				return errors.New("one step finished the index of 1,500 issues, so the search had begun it")
			}
			return nil
		}); err != nil {
			t.Error(err)
		}
		st.Close()
	}
}

func TestBuildingTheTextIndexLetsWritesPass(t *testing.T) {
	s, done, runs := newShared(t), make(chan struct{}), 0
	const search = `{"words":["zebra"],"limit":1,"fields":["id"]}`
	want := s.call("search", search, nil)
	got := s.call("search", search, func(run int) {
		runs = run
		if run == 1 {
			s.blockWrite(done)
		}
	})
	<-done
	if got != want || runs < 2 {
		t.Errorf("found %s in %d runs, want %s in more than one", got, runs, want)
	}
	if got := s.call("search", `{"words":["new","zebra"],"fields":["id"]}`, nil); got != `[{"id":"t-new"}]` {
		t.Errorf("a search for the issue that was written meanwhile found %s", got)
	}
}
