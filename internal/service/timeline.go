package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// timelineSteps is a timeline's resolution, which bounds its size whatever the project's.
const timelineSteps = 200

// Timeline implements rpc.API.
func (s *Service) Timeline(ctx context.Context, p *rpc.TimelineParams) (rpc.TimelineResult, error) {
	return read(ctx, s, func(state *store.State) (rpc.TimelineResult, error) {
		q, err := query(state, &p.Criteria, "")
		if err != nil {
			return rpc.TimelineResult{}, err
		}
		nodes, now := index.Take(state.Select(q, false), 0), event.At(state.Now)
		t := &timeline{from: max(0, now-event.Time(p.Last)), to: now, spans: map[string][]span{}}
		if p.Last == 0 {
			t.from, t.to = lifetime(nodes, now)
		}
		t.step = (t.to - t.from + timelineSteps - 1) / timelineSteps
		for _, n := range nodes {
			t.add(n)
		}
		return rpc.TimelineResult{From: t.from.Std(), To: t.to.Std(), Points: t.totals(), Tracks: t.tracks()}, nil
	})
}

// lifetime runs from the first of the issues to their latest activity, which a claim that stands is.
func lifetime(nodes []*index.Node, now event.Time) (from, to event.Time) {
	from = now
	for _, n := range nodes {
		if n.CreatedAt > 0 { // another tracker may have left it undated
			from = min(from, n.CreatedAt)
		}
		to = max(to, n.ActiveAt, n.ClosedAt)
		if n.Claim() != nil {
			to = now
		}
	}
	to = max(from, min(to, now))
	return min(from, to-event.Time(time.Second)), to
}

type timeline struct {
	from, to, step event.Time
	// points hold what happened in the step before each.
	points [timelineSteps + 1]rpc.Point
	spans  map[string][]span
}

type span struct {
	node             *index.Node
	from, to         event.Time
	outcome          string
	reworked, others int
}

// at returns the point that first counts what happened at a time.
func (t *timeline) at(when event.Time) *rpc.Point {
	return &t.points[(min(max(when, t.from), t.to)-t.from+t.step-1)/t.step]
}

func (t *timeline) add(n *index.Node) {
	closed := n.Status == crumb.Closed
	t.at(n.CreatedAt).Filed++
	if closed {
		t.at(max(n.ClosedAt, n.CreatedAt)).Closed++
	}
	if max(n.ActiveAt, n.ClosedAt) < t.from && n.Claim() == nil {
		return
	}
	reworks := t.addPhases(n)
	for c := range n.Claims() {
		s := span{node: n, from: c.Since, to: t.to, outcome: "held"}
		if end := c.Ended(); end != nil {
			s.to, s.outcome = end.Order, "released"
			if closed && end == n.StatusLine() {
				s.outcome, closed = "closed", false
			}
		}
		for _, when := range reworks {
			if when >= s.from && when <= s.to {
				s.reworked++
			}
		}
		t.addSpan(c.Actor, s)
	}
	if closed {
		t.addSpan(n.Assignee, span{node: n, from: n.ClosedAt, to: n.ClosedAt, outcome: "closed"})
	}
}

// addPhases returns when reviews asked for changes.
func (t *timeline) addPhases(n *index.Node) (reworks []event.Time) {
	costed := n.Usage() != event.Usage{}
	n.EachPhase(func(l index.PhaseLine) {
		if l.Order < t.from {
			return
		}
		point := t.at(l.Order)
		if costed {
			point.CostUSD += crumb.ValueOf(l.Usage().Shown()).CostUSD
		}
		switch {
		case l.OutOfTurn:
		case l.PhaseStatus() == crumb.Failed:
			point.Failed++
		case l.IsReview() && l.Verdict() == crumb.NeedsChanges:
			point.Reworked++
			reworks = append(reworks, l.Order)
		}
	})
	return reworks
}

func (t *timeline) addSpan(actor string, s span) {
	if s.to >= t.from {
		s.from = min(max(s.from, t.from), t.to)
		s.to = min(max(s.to, s.from), t.to)
		t.spans[actor] = append(t.spans[actor], s)
	}
}

func (t *timeline) totals() []rpc.Point {
	var sum rpc.Point
	for i, p := range t.points {
		sum = rpc.Point{
			At: min(t.from+event.Time(i)*t.step, t.to).Std(), Filed: sum.Filed + p.Filed, Closed: sum.Closed + p.Closed,
			Reworked: sum.Reworked + p.Reworked, Failed: sum.Failed + p.Failed, CostUSD: sum.CostUSD + p.CostUSD,
		}
		t.points[i] = sum
	}
	return t.points[:]
}

func (t *timeline) tracks() []rpc.Track {
	tracks := []rpc.Track{}
	for _, actor := range slices.Sorted(maps.Keys(t.spans)) {
		for _, spans := range t.pack(t.spans[actor]) {
			track := rpc.Track{Actor: actor}
			for _, s := range spans {
				track.Spans = append(track.Spans, rpc.Span{
					ID: s.node.ID, Title: excerpt(s.node.Title, 120), From: s.from.Std(), To: s.to.Std(), Outcome: s.outcome, Reworked: s.reworked, Others: s.others,
				})
			}
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// pack lays spans in tracks so that none overlap, and merges those that fit in one step together.
func (t *timeline) pack(spans []span) (tracks [][]span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.node.ID, b.node.ID)) })
	for _, s := range spans {
		merges := func(last *span) bool { return last.outcome == s.outcome && max(last.to, s.to)-last.from < t.step }
		i := slices.IndexFunc(tracks, func(track []span) bool {
			last := &track[len(track)-1]
			return merges(last) || last.to <= s.from
		})
		if i < 0 {
			tracks = append(tracks, []span{s})
		} else if last := &tracks[i][len(tracks[i])-1]; merges(last) {
			last.to, last.reworked, last.others = max(last.to, s.to), last.reworked+s.reworked, last.others+1
		} else {
			tracks[i] = append(tracks[i], s)
		}
	}
	return tracks
}
