package index_test

import (
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// savedInMemory is a saved index with its logs.
type savedInMemory struct {
	entries map[string]string
	logs    [event.LogCount]string
	heads   []event.Head
}

func (s *savedInMemory) Get(key string) string { return s.entries[key] }

func (s *savedInMemory) Keys(prefix string) iter.Seq[string] {
	var rests []string
	for key := range s.entries {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			rests = append(rests, rest)
		}
	}
	return slices.Values(slices.Sorted(slices.Values(rests)))
}

func (s *savedInMemory) Line(log event.Log, offset int64, size int) string {
	return s.logs[log][offset:][:size]
}

func (s *savedInMemory) append(lines []logLine) {
	for _, l := range lines {
		var h event.Head
		_ = new(event.Decoder).Decode(l.Log, l.Raw, &h) // the generators make sound lines
		h.Offset, s.logs[l.Log] = int64(len(s.logs[l.Log])), s.logs[l.Log]+l.Raw+"\n"
		s.heads = append(s.heads, h)
	}
}

// catchUp adds the lines after the first few.
func (s *savedInMemory) catchUp(ix *index.Index, from, now int) {
	for _, h := range s.heads[from:] {
		ix.Add(&h)
	}
	ix.Settle(event.At(minute(now)))
}

func (s *savedInMemory) save(ix *index.Index) {
	for _, e := range ix.Save(false) {
		if e.Value == nil {
			delete(s.entries, string(e.Key))
		} else {
			s.entries[string(e.Key)] = string(e.Value)
		}
	}
}

// questions are what a resumed index answers without the rest of itself, each about one issue at most.
func questions(uid string) []func(*index.Index, *transcript) {
	list := func(ix *index.Index, out *transcript, q index.Query) {
		out.say("list", index.IDs(index.Take(ix.Select(q, false), 0)))
	}
	return []func(*index.Index, *transcript){
		func(ix *index.Index, out *transcript) {
			if n := ix.ByUID(uid); n != nil {
				out.issues(ix, n)
				out.say("next", []any{ix.NextChildID(n), ix.Unblocks([]*index.Node{n}), n.Ref()})
			}
		},
		func(ix *index.Index, out *transcript) {
			if n := ix.ByUID(uid); n != nil && n.Live() {
				list(ix, out, index.Query{Scope: index.ReadyIssues, Within: n})
				list(ix, out, index.Query{Scope: index.UnfinishedIssues, Parent: n})
				list(ix, out, index.Query{Within: n, Order: index.ByID})
			}
		},
		func(ix *index.Index, out *transcript) {
			for scope := index.UnfinishedIssues; scope <= index.CloseableIssues; scope++ {
				list(ix, out, index.Query{Scope: scope, WithEpics: true})
			}
			list(ix, out, index.Query{Scope: index.Everything, Order: index.ByLogged})
			list(ix, out, index.Query{Statuses: []crumb.Status{crumb.Closed}, Order: index.ByClosed})
			list(ix, out, index.Query{Statuses: []crumb.Status{crumb.InProgress}, Order: index.ByUpdated})
			list(ix, out, index.Query{Scope: index.ReadyIssues, Verdicts: []crumb.Verdict{crumb.NeedsChanges}})
			list(ix, out, index.Query{Statuses: []crumb.Status{crumb.InProgress}, Verdicts: []crumb.Verdict{crumb.NeedsChanges}})
		},
		func(ix *index.Index, out *transcript) {
			for _, id := range []string{"a", "b", "f", "g", "a-aaab"} {
				out.say("lookup", slices.Sorted(slices.Values(index.IDs(ix.Lookup(id)))))
			}
			out.say("counts", []any{ix.Stats(), len(ix.Strays()), len(ix.Unfinished()), ix.HasEvent("e1"), ix.HasEvent("e3")})
		},
	}
}

func TestAResumedIndexAnswersAsTheWholeOneDoes(t *testing.T) {
	t.Run("lines", func(t *testing.T) { checkResumed(t, drawLines) })
	t.Run("work", func(t *testing.T) { checkResumed(t, drawWork) })
}

func checkResumed(t *testing.T, draw func(*rapid.T) []logLine) {
	t.Parallel()
	resumed, gaveUp := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		lines := draw(t)
		lines = rapid.Permutation(slices.Concat(lines, rapid.SliceOfN(rapid.SampledFrom(lines), 0, 4).Draw(t, "duplicates"))).Draw(t, "order")
		s, whole, now := &savedInMemory{entries: map[string]string{}}, index.New(0), 10
		whole.Settle(event.At(minute(now)))
		s.save(whole)
		known := 0
		for piece := range slices.Chunk(lines, rapid.IntRange(2, 9).Draw(t, "piece")) {
			now += rapid.IntRange(0, 8).Draw(t, "minutes")
			s.append(piece)
			s.catchUp(whole, len(s.heads)-len(piece), now)
			uids := []string{"none"}
			for n := range whole.All() {
				uids = append(uids, n.UID)
			}
			ask := rapid.SampledFrom(questions(rapid.SampledFrom(uids).Draw(t, "uid"))).Draw(t, "question")
			// Once with the new lines on top of what was saved, and once when they have been saved too.
			for range 2 {
				var got, want transcript
				ask(whole, &want)
				err := attempt(func() {
					ix := index.Resume(s)
					s.catchUp(ix, known, now)
					ask(ix, &got)
					s.save(ix)
				})
				known = len(s.heads)
				if errors.Is(err, index.ErrNeedsAll) {
					gaveUp++
					clear(s.entries)
					s.save(whole)
					continue
				}
				resumed++
				if err != nil || got.String() != want.String() {
					t.Fatalf("resumed (%v):\n%s\nwhole:\n%s", err, &got, &want)
				}
			}
		}
	})
	if resumed < 2*gaveUp {
		t.Errorf("it answered %d times, and gave up %d times", resumed, gaveUp)
	}
}

// attempt returns the error that do panics with.
func attempt(do func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w\n%s", cause.(error), debug.Stack())
		}
	}()
	do()
	return nil
}
