package service_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// clone is a project on which each call is made as by a process of its own, under a clock that the test moves.
type clone struct {
	t   *rapid.T
	ws  *workspace.Workspace
	now time.Time
}

func (c *clone) check(err error) {
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *clone) open() *store.Store {
	st := store.Open(c.ws, func() time.Time { return c.now })
	st.InPlace = beads.InPlace
	return st
}

func (c *clone) call(cached bool, method, params string) string {
	st := c.open()
	defer st.Close()
	if cached {
		st.UseCache(0)
		defer st.BuildCache()
	}
	decoded, err := rpc.Lookup(method).DecodeParams([]byte(params))
	c.check(err)
	warnings := map[string]bool{}
	ctx := rpc.OnWarning(context.Background(), func(w crumb.Warning) { warnings[w.Message] = true })
	raw, err := rpc.Local{API: service.New(st)}.Call(ctx, rpc.Lookup(method), decoded)
	return fmt.Sprint(string(raw.Bytes()), err, warnings)
}

func (c *clone) append(log event.Log, text string) {
	f, err := os.OpenFile(c.ws.Log(log), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	c.check(err)
	defer f.Close()
	_, err = f.WriteString(strings.ReplaceAll(text, "NOW", c.now.Format(time.RFC3339Nano)))
	c.check(err)
}

// meddle does something that no cached write would: as a script, an editor, a sync, a daemon or the clock.
func (c *clone) meddle() {
	id := rapid.SampledFrom([]string{"t-a", "t-b", "t-n"}).Draw(c.t, "id")
	switch rapid.IntRange(0, 10).Draw(c.t, "meddling") {
	case 0:
		c.append(event.Phases, `{"issue_id":"`+id+`","phase":"serve","timestamp":"NOW","payload":{"verdict":"needs_changes"}}`+"\n")
	case 1:
		c.append(event.Issues, `{"id":"`+id+`","updated_at":"NOW","title":"By a script","defer_until":"`+c.now.Add(time.Hour).Format(time.RFC3339)+`"}`+"\n")
	case 2:
		c.append(event.Issues, "damaged\n")
	case 3:
		c.append(event.Deps, `{"from_id":"t-c","to_id":"`+id+`","txn":"half","txn_size":2}`+"\n")
	case 4:
		data, err := os.ReadFile(c.ws.Log(event.Issues))
		c.check(err)
		c.check(os.WriteFile(c.ws.Log(event.Issues), bytes.Replace(data, []byte(`"priority":2`), []byte(`"priority":1`), 1), 0o666))
	case 5:
		st := c.open()
		defer st.Close()
		_, err := st.Bind(context.Background(), func(string) bool { return false })
		c.check(err)
		_, err = st.Absorb(context.Background(), event.Batch{event.Issues: []byte(`{"id":"` + id + `","uid":"twin` + id + `","updated_at":"2027-01-01T00:00:00Z","title":"Twin"}` + "\n")})
		c.check(err)
	case 6:
		c.call(false, "erase", `{"text":"`+rapid.SampledFrom([]string{"Words", "Hello", "script"}).Draw(c.t, "erased")+`"}`)
	case 7:
		method, params := drawWrite(c.t)
		c.call(false, method, params)
	case 8:
		c.now = c.now.Add(-time.Minute)
	default:
		c.now = c.now.Add(45 * time.Minute)
	}
}

func TestTheCacheChangesNoAnswer(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(parent, "")
		c := &clone{t: t, ws: &workspace.Workspace{Root: dir, Tree: dir}, now: time.Date(2027, 2, 1, 0, 0, 0, 5000, time.UTC)}
		c.check(os.Mkdir(c.ws.Dir(), 0o777))
		c.check(os.WriteFile(c.ws.ConfigPath(), []byte(config), 0o666))
		for _, issue := range []string{`"id":"t-e","type":"epic"`, `"id":"t-f","type":"feature","parent":"t-e"`, `"id":"t-a","type":"bug","parent":"t-f"`, `"id":"t-b"`, `"id":"t-c","depends_on":"t-b"`} {
			c.call(true, "create", `{"title":"Issue",`+issue+`}`)
		}
		for range 16 {
			c.now = c.now.Add(time.Second)
			if rapid.IntRange(0, 2).Draw(t, "") == 0 {
				c.meddle()
			} else {
				method, params := drawWrite(t)
				c.call(true, method, params)
			}
			id := `{"id":"` + rapid.SampledFrom([]string{"t-e", "t-f", "t-a", "t-b", "t-c", "n"}).Draw(t, "id") + `"}`
			for _, ask := range rapid.SliceOfN(rapid.SampledFrom([]string{
				"show " + id, "history " + id, "next " + id, "blockers " + id, "tree " + id, "ready {}", `ready {"epic":"t-e"}`, "list {}", "blocked {}", "stuck {}",
				"stats {}", "prime {}", `log {"since":"1h"}`, "report {}", "next {}", "memories {}",
			}), 3, 3).Draw(t, "asked") {
				method, params, _ := strings.Cut(ask, " ")
				if got, want := c.call(true, method, params), c.call(false, method, params); got != want {
					t.Fatalf("%s from the cache:\n%s\nfrom the logs:\n%s", ask, got, want)
				}
			}
		}
		if found, _ := filepath.Glob(filepath.Join(c.ws.CacheDir(), "index-*")); len(found) != 1 {
			t.Fatalf("the cache's folder has %v", found)
		}
	})
}
