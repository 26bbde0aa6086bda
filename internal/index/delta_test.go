package index_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
)

// views returns each issue's view as JSON, by uid.
func views(ix *index.Index) map[string]string {
	all := map[string]string{}
	for n := range ix.All() {
		text, _ := json.Marshal(present.View(n, flows()))
		all[n.UID] = string(text)
	}
	return all
}

func checkNamed(t *rapid.T, delta index.Delta, before, after map[string]string) {
	named := map[string]bool{}
	for _, n := range delta.Changed {
		if named[n.UID] {
			t.Fatalf("%s is named twice", n.ID)
		}
		named[n.UID] = true
	}
	for _, side := range []map[string]string{before, after} {
		for uid := range side {
			wasDeleted := after[uid] == "" && strings.Contains(before[uid], `"status":"tombstone"`)
			if before[uid] != after[uid] && !named[uid] && !wasDeleted {
				t.Fatalf("%s is not named, but went from\n%s\nto\n%s", uid, before[uid], after[uid])
			}
		}
	}
}

func issueLine(id, uid string, at int, fields string) logLine {
	return logLine{event.Issues, fmt.Sprintf(`{"id":%q,"uid":%q,"title":"x","updated_at":"2027-01-01T00:%02d:00Z",%s}`, id, uid, at, fields)}
}

func edgeLine(from, to, kind string) logLine {
	return logLine{event.Deps, fmt.Sprintf(`{"from_id":%q,"from_uid":%[1]q,"to_id":%q,"to_uid":%[2]q,"type":%q,"created_at":"2027-01-01"}`, from, to, kind)}
}

// drawTangle makes issues that all exist and lean on each other, as few of those from drawLines do.
func drawTangle(t *rapid.T) []logLine {
	ids := rapid.SampledFrom(strings.Fields("g h i j k l"))
	var lines []logLine
	for at := range 50 {
		id, other := ids.Draw(t, "id"), ids.Draw(t, "other")
		switch kind := rapid.IntRange(0, 12).Draw(t, "kind"); {
		case kind < 5:
			status := rapid.SampledFrom(strings.Fields("open closed open closed blocked pinned tombstone")).Draw(t, "status")
			lines = append(lines, issueLine(id, id, at, fmt.Sprintf(`"status":%q`, status)))
		case kind < 8:
			lines = append(lines, issueLine(id, id, at, fmt.Sprintf(`"status":"open","parent":%q,"parent_uid":%[1]q`, other)))
		case kind < 11:
			lines = append(lines, edgeLine(id, other, rapid.SampledFrom(strings.Fields("waits-for blocks parent-child conditional-blocks")).Draw(t, "type")))
		case kind < 12:
			lines = append(lines, issueLine(id, id, at, `"status":"open","issue_type":"epic"`))
		default:
			lines = append(lines, issueLine(id, "rival-"+id, at, `"status":"open"`))
		}
	}
	return lines
}

func drawWorld(t *rapid.T) []logLine {
	return rapid.SampledFrom([]func(*rapid.T) []logLine{drawLines, drawWork, drawTangle}).Draw(t, "world")(t)
}

func TestSettleNamesEveryIssueWhoseViewChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ix, now := index.New(0), 20
		before := views(ix)
		for piece := range slices.Chunk(drawWorld(t), rapid.IntRange(1, 3).Draw(t, "piece")) {
			add(t, ix, piece...)
			now++
			delta := ix.Settle(event.At(minute(now)))
			after := views(ix)
			checkNamed(t, delta, before, after)
			before = after
		}
	})
}

func TestReloadNamesEveryIssueWhoseViewChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := drawWorld(t)
		without := func(label string) (kept, left []logLine) {
			from := rapid.IntRange(0, len(lines)-2).Draw(t, label)
			to := from + rapid.IntRange(0, 2).Draw(t, "count")
			return slices.Concat(lines[:from], lines[to:]), lines[from:to]
		}
		oldLines, gained := without("gained")
		newLines, _ := without("lost")
		old, ix := load(t, 30, oldLines...), load(t, 30, newLines...)
		before := views(old)
		// One log may have been read on before another turned out to be rewritten.
		if rapid.Bool().Draw(t, "read on") {
			add(t, old, gained...)
		}
		checkNamed(t, ix.Since(old), before, views(ix))
	})
}

func TestAChangeInALargeEpicNamesOnlyWhatItChanged(t *testing.T) {
	const childOfEpic = `"status":"open","parent":"epic","parent_uid":"epic"`
	for _, blocked := range []bool{false, true} {
		lines := []logLine{issueLine("epic", "epic", 0, `"status":"open","issue_type":"epic"`), issueLine("wall", "wall", 0, `"status":"open"`)}
		if blocked {
			lines = append(lines, edgeLine("epic", "wall", "blocks"))
		}
		for i := range 2000 {
			id := fmt.Sprint("c", i)
			lines = append(lines, issueLine(id, id, 0, childOfEpic))
		}
		ix := load(t, 30, lines...)
		for _, step := range []struct {
			line logLine
			want string
		}{
			{issueLine("c7", "c7", 1, `"status":"closed"`), "c7 epic"},
			{issueLine("new", "new", 2, childOfEpic), "epic new"},
			{issueLine("epic", "epic", 3, `"priority":0`), "epic"},
			{issueLine("wall", "wall", 4, `"status":"in_progress"`), "wall"},
		} {
			old := load(t, 30, lines...)
			lines = append(lines, step.line)
			add(t, ix, step.line)
			for how, delta := range map[string]index.Delta{"Settle": ix.Settle(event.At(minute(30))), "Since": load(t, 30, lines...).Since(old)} {
				if got := strings.Join(slices.Sorted(slices.Values(index.IDs(delta.Changed))), " "); got != step.want {
					t.Errorf("%s named %.60s after %s, want %s", how, got, step.line.Raw, step.want)
				}
			}
		}
	}
}
