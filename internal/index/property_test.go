package index_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// TestMain fixes the seed. To search further: go test -rapid.seed=0 -rapid.checks=100000.
func TestMain(m *testing.M) {
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

type logLine struct {
	Log event.Log
	Raw string
}

func minute(n int) time.Time { return time.Date(2027, 1, 1, 0, n, 0, 0, time.UTC) }

func add(t rapid.TB, ix *index.Index, lines ...logLine) {
	var (
		decoder event.Decoder
		h       event.Head
	)
	for _, l := range lines {
		if err := decoder.Decode(l.Log, l.Raw, &h); err != nil {
			t.Fatalf("%s %v", l.Raw, err)
		}
		ix.Add(&h)
	}
}

func load(t rapid.TB, now int, lines ...logLine) *index.Index {
	ix := index.New(0)
	add(t, ix, lines...)
	ix.Settle(event.At(minute(now)))
	return ix
}

// drawLines makes a small world that is thick with trouble: few ids, some
// contested, lines without uids, tied times, reused event ids, torn writes and loops.
func drawLines(t *rapid.T) []logLine {
	issues := []event.Ref{{ID: "a", UID: "aaaa1"}, {ID: "b", UID: "bbbb1"}, {ID: "c", UID: "cccc1"}, {ID: "d", UID: "dddd1"}, {ID: "e", UID: "eeee1"},
		{ID: "a", UID: "aaab2"}, {ID: "a"}, {ID: "b"}, {ID: "f"}, {ID: "a-aaab"}}
	lines := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) logLine {
		record := map[string]any{}
		maybe := func(oneIn int, key string, values ...any) {
			if rapid.IntRange(1, oneIn).Draw(t, "") == oneIn {
				record[key] = rapid.SampledFrom(values).Draw(t, key)
			}
		}
		refer := func(idKey, uidKey string) {
			ref := rapid.SampledFrom(issues).Draw(t, idKey)
			if record[idKey] = ref.ID; ref.UID != "" {
				record[uidKey] = ref.UID
			}
		}
		at, log := minute(rapid.IntRange(1, 12).Draw(t, "at")), event.Issues
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind < 6:
			refer("id", "uid")
			record["updated_at"] = at
			maybe(4, "event_type", "import", "import", "gate", "comment")
			maybe(1, "title", "one", "two", "three", nil)
			maybe(2, "status", "open", "open", "closed", "in_progress", "blocked", "deferred", "pinned", "tombstone")
			maybe(3, "from_status", "open", "closed")
			maybe(4, "issue_type", "epic", "task", "gate")
			maybe(4, "priority", 0, 3, nil)
			maybe(4, "close_reason", "failed badly", "done")
			maybe(4, "description", "alpha", "BETA", nil)
			maybe(4, "labels_add", []string{"x"}, []string{"y"})
			maybe(6, "labels_remove", []string{"x"})
			maybe(8, "max_attempts", 1)
			maybe(12, "new_id", "a", "b", "g")
			maybe(8, "notes_append", "more")
			maybe(6, "defer_until", minute(25), minute(35), minute(60), nil)
			if rapid.Bool().Draw(t, "moves") {
				refer("parent", "parent_uid")
			}
		case kind < 9:
			refer("from_id", "from_uid")
			refer("to_id", "to_uid")
			record["created_at"], log = at, event.Deps
			maybe(2, "type", "parent-child", "waits-for", "conditional-blocks", "relates_to")
			maybe(5, "removed", true)
			maybe(3, "metadata", map[string]string{"gate": "any-children"})
		default:
			refer("issue_id", "issue_uid")
			record["timestamp"], log = at, event.Phases
			maybe(1, "phase", "serve", "cook")
			maybe(2, "attempt", 1, 2)
			maybe(2, "payload", map[string]string{"verdict": "approved"}, map[string]string{"verdict": "needs_changes"})
		}
		maybe(6, "event_id", "e1", "e2")
		if maybe(8, "txn", "t1", "t2"); record["txn"] != nil {
			record["txn_size"] = 2
		}
		raw, _ := json.Marshal(record)
		return logLine{log, string(raw)}
	}), 8, 50).Draw(t, "lines")
	return append(lines, drawAmendments(t, lines)...)
}

// drawAmendments binds some of the lines, at times to two issues, undoes some, and erases a word from some.
func drawAmendments(t *rapid.T, lines []logLine) (amendments []logLine) {
	for _, l := range rapid.SliceOfN(rapid.SampledFrom(lines), 0, 6).Draw(t, "amended") {
		var (
			h     event.Head
			batch event.Batch
		)
		_ = new(event.Decoder).Decode(l.Log, l.Raw, &h)
		ref := *h.Refs()[rapid.IntRange(0, 1).Draw(t, "ref")]
		switch ranges := erase.Find(l.Raw, []string{"alpha"}); {
		case len(ranges) > 0 && h.Issue.UID != "" && h.Txn == "" && h.ID != "e1" && h.ID != "e2":
			erasure := event.NewIssueEvent(event.Erasure, h.Issue)
			erasure.Masks = []event.Mask{new(erase.Set).Mask(l.Log, l.Raw, ranges)}
			_ = batch.Add(erasure)
		case rapid.IntRange(0, 2).Draw(t, "undoes") == 0:
			undo := event.NewIssueEvent(event.Undo, h.Issue)
			undo.Lines, undo.UpdatedAt = []string{h.Key()}, event.At(minute(rapid.IntRange(6, 14).Draw(t, "at")))
			_ = batch.Add(undo)
		case ref.Loose() && len(ref.ID) == 1:
			ref.UID = strings.Repeat(ref.ID, 3) + rapid.SampledFrom([]string{ref.ID + "1", "b2"}).Draw(t, "uid")
			_ = batch.Add(event.NewBinding(ref, []string{h.Key()}))
		default:
			continue
		}
		amendments = append(amendments, logLine{event.Issues, strings.TrimSpace(string(batch[event.Issues]))})
	}
	return amendments
}

// transcript gathers answers as text.
type transcript struct{ strings.Builder }

func (out *transcript) say(label string, v any) {
	text, _ := json.Marshal(v)
	out.WriteString(label + " " + string(text) + "\n")
}

// issues is everything that can be asked about each of the issues.
func (out *transcript) issues(ix *index.Index, all ...*index.Node) {
	say := out.say
	for _, n := range all {
		d := present.Detail(ix, n, flows())
		say("issue", []any{d, present.History(n), present.PhaseHistory(n), present.LastVerdict(n), index.IDs(n.Descendants()), index.IDs(n.Ancestors())})
		causes := ix.Causes(n)
		say("causes", []any{index.IDs(causes.Roots), causes.Unblocks, index.IDs(causes.Chain), causes.Remaining, n.LoggedAt, n.TimeInProgress(0, event.At(minute(50)))})
		say("round", []any{n.Round(), n.Failures(), n.HolderActiveAt(), n.AssignedByClaim()})
		for _, l := range n.Lines() {
			if !n.ClaimLost(l.ID) {
				say("kept", l.ID)
			}
		}
	}
}

// describe is everything that the index can be asked, as text.
func describe(ix *index.Index) string {
	var out transcript
	say, all := out.say, slices.Collect(ix.All())
	index.ByID.Sort(all)
	out.issues(ix, all...)
	for scope := range index.CloseableIssues + 1 {
		for order := range index.ByID + 1 {
			if scope == index.AllIssues || order == index.ByPriority {
				say("list", index.IDs(index.Take(ix.Select(index.Query{Scope: scope, Order: order}, false), 0)))
			}
		}
	}
	say("labelled", index.IDs(index.Take(ix.Select(index.Query{Labels: []string{"x"}}, false), 0)))
	say("search", index.IDs(ix.Search([]string{"beta"}, index.Query{}, 0)))
	for _, id := range []string{"a", "b", "f", "g", "a-aaab"} {
		say("lookup", slices.Sorted(slices.Values(index.IDs(ix.Lookup(id)))))
	}
	for _, cycle := range index.Cycles(all) {
		say("cycle", cycle.String())
	}
	say("unblocks", ix.Unblocks(all))
	say("counts", ix.Stats())
	return out.String()
}

// padding makes a project large enough for its listings to be kept and mended.
func padding() (lines []logLine) {
	for i := range 260 {
		lines = append(lines, logLine{event.Deps, fmt.Sprintf(`{"from_id":"p%d","from_uid":"p%d","to_id":"q","to_uid":"q"}`, i, i)})
	}
	return lines
}

func TestAnyOrderAndDuplicatesGiveTheSameState(t *testing.T) {
	t.Run("lines", func(t *testing.T) { checkAnyOrder(t, drawLines) })
	t.Run("work", func(t *testing.T) { checkAnyOrder(t, drawWork) })
}

func checkAnyOrder(t *testing.T, draw func(*rapid.T) []logLine) {
	t.Parallel()
	pad := padding()
	rapid.Check(t, func(t *rapid.T) {
		lines := draw(t)
		want := describe(load(t, 40, lines...))

		ix := load(t, 20, pad...)
		indexText(ix)
		describe(ix)
		feed := slices.Concat(lines, rapid.SliceOfN(rapid.SampledFrom(lines), 0, 8).Draw(t, "duplicates"))
		now := 20
		for piece := range slices.Chunk(rapid.Permutation(feed).Draw(t, "order"), rapid.IntRange(1, 4).Draw(t, "piece")) {
			add(t, ix, piece...)
			now = min(now+1, 40)
			ix.Settle(event.At(minute(now)))
		}
		ix.Settle(event.At(minute(40)))
		for got, want := strings.Split(describe(ix), "\n"), strings.Split(want, "\n"); len(got)+len(want) > 0; got, want = got[1:], want[1:] {
			if got[0] != want[0] {
				t.Fatalf("piece by piece:\n%s\nloaded afresh:\n%s", got[0], want[0])
			}
		}
	})
}

func TestAnEdgeIsRefusedExactlyWhenItMakesACycle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := drawLines(t)
		ix := load(t, 30, lines...)
		live := index.Take(ix.Select(index.Query{}, false), 0)
		if len(live) < 2 || len(index.Cycles(live)) > 0 {
			return
		}
		pair := rapid.Permutation(live).Draw(t, "pair")
		var proposal index.Proposal
		proposal.AddEdge(pair[0], pair[1], crumb.Blocks)
		after := load(t, 30, append(lines, logLine{event.Deps,
			fmt.Sprintf(`{"from_id":"x","from_uid":%q,"to_id":"y","to_uid":%q,"created_at":"2028-01-01"}`, pair[0].UID, pair[1].UID)})...)
		if refused, cycles := proposal.Deadlock(), index.Cycles(slices.Collect(after.All())); (refused != nil) != (len(cycles) > 0) {
			t.Fatalf("the proposal found %v, and the audit %v", refused, cycles)
		}
	})
}

// The rules of readiness, written again as slowly and plainly as they are documented.

func waits(n *index.Node) bool {
	return slices.ContainsFunc(n.Edges(), func(e index.Edge) bool {
		children := e.To.Children()
		finished := slices.ContainsFunc(children, func(c *index.Node) bool { return !c.Unfinished() })
		switch {
		case !e.To.Live():
			return false
		case e.Type == crumb.Blocks:
			return e.To.Unfinished() && e.To.Status != crumb.Pinned
		case e.Type == crumb.ConditionalBlocks:
			return e.To.Unfinished() || !strings.HasPrefix(e.To.CloseReason, "failed")
		case e.Type == crumb.WaitsFor && strings.Contains(e.Line.Raw, "any-children"):
			return !finished
		default:
			return e.Type == crumb.WaitsFor && slices.ContainsFunc(children, (*index.Node).Unfinished)
		}
	})
}

func TestReadinessFollowsTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for n := range load(t, 30, drawLines(t)...).All() {
			blocked, deferred, blockers := false, false, 0
			for _, m := range append(n.Ancestors(), n) {
				if m.Unfinished() {
					blocked = blocked || waits(m) || m.Status == crumb.Blocked
					deferred = deferred || m.Status == crumb.Deferred && m.DeferUntil == nil || m.DeferUntil != nil && m.DeferUntil.After(minute(30))
				}
				if m != n && m.Status == crumb.Blocked && n.Unfinished() && !slices.Contains(n.Blockers(), m) {
					blockers++
				}
			}
			blocked = blocked && n.Unfinished()
			ready := (n.Status == crumb.Open || n.Status == crumb.Deferred) && !blocked && !deferred && n.Type == crumb.Task && !n.Exhausted()
			if n.Blocked() != blocked || n.Ready() != ready || blockers > 0 {
				t.Fatalf("%s: blocked %v, want %v; ready %v, want %v; %d blockers unnamed", n.ID, n.Blocked(), blocked, n.Ready(), ready, blockers)
			}
		}
	})
}
