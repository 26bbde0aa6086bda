package beads

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// carriedKey is the key in a record's metadata that holds a carried.
	carriedKey = "crumbs"
	// maxTitleBytes is bd's limit. Ours is in characters.
	maxTitleBytes = 500
)

// carried is what beads has no field for. It travels in the record's metadata,
// the one place where bd keeps keys that it does not know.
type carried struct {
	Title              string   `json:"title,omitempty"`
	UserStory          string   `json:"user_story,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`
	Deliverables       []string `json:"deliverables,omitempty"`
	TestSpec           string   `json:"test_spec,omitempty"`
	FeatureSpec        string   `json:"feature_spec,omitempty"`
	AcceptanceDoc      string   `json:"acceptance_doc,omitempty"`
	PlanningContext    string   `json:"planning_context,omitempty"`
	EpicBranch         string   `json:"epic_branch,omitempty"`
	Verify             string   `json:"verify,omitempty"`
	Attempts           int      `json:"attempts,omitempty"`
	MaxAttempts        int      `json:"max_attempts,omitempty"`
	// Resolution is left out for done, and Stuck unless a limit was reached.
	Resolution crumb.Resolution `json:"resolution,omitempty"`
	Stuck      *crumb.Stuck     `json:"stuck,omitempty"`
	// NoParent is set when the dotted id would suggest one.
	NoParent bool `json:"no_parent,omitempty"`
	// AsOf names the edits that the export holds, if it differs from the last import by anything done in Crumbs.
	AsOf string `json:"as_of,omitempty"`
	// Phases are the records that no comment stands for.
	Phases []carriedPhase `json:"phase_records,omitempty"`
}

// carriedPhase is a record with what decides how it counts.
type carriedPhase struct {
	crumb.PhaseRecord
	Review       *bool `json:"review,omitempty"`
	Voids        bool  `json:"voids,omitempty"`
	EarlierRound bool  `json:"earlier_round,omitempty"`
}

func shortTitle(title string) string {
	if len(title) <= maxTitleBytes {
		return title
	}
	return strings.ToValidUTF8(title[:maxTitleBytes-len("…")], "") + "…"
}

// criteriaText is a list of acceptance criteria as the one text that beads has.
func criteriaText(criteria []string) string {
	if len(criteria) > 1 {
		return "- " + strings.Join(criteria, "\n- ")
	}
	return strings.Join(criteria, "")
}

func pack(n *index.Node, v *crumb.View, lines []*event.Line, phases func() []crumb.PhaseRecord) *carried {
	c := &carried{
		UserStory: crumb.ValueOf(v.UserStory), Deliverables: v.Deliverables, TestSpec: crumb.ValueOf(v.TestSpec), FeatureSpec: crumb.ValueOf(v.FeatureSpec),
		AcceptanceDoc: crumb.ValueOf(v.AcceptanceDoc), PlanningContext: crumb.ValueOf(v.PlanningContext), EpicBranch: crumb.ValueOf(v.EpicBranch),
		Verify: crumb.ValueOf(v.Verify), Attempts: v.Attempts, MaxAttempts: crumb.ValueOf(v.MaxAttempts),
	}
	if len(v.Title) > maxTitleBytes {
		c.Title = v.Title
	}
	if len(v.AcceptanceCriteria) > 1 {
		c.AcceptanceCriteria = v.AcceptanceCriteria
	}
	madeHere := func(l *event.Line) bool {
		return edits(l) && l.Kind != event.Import || l.Kind == event.Edge && !l.Hashed()
	}
	if slices.ContainsFunc(lines, madeHere) || citesNewID(n) {
		for _, digest := range digests(n) {
			c.AsOf = digest
		}
	}
	if resolution := n.Resolution(); resolution != crumb.Done {
		c.Resolution = resolution
	}
	if n.Status == crumb.Blocked && n.StatusLine().Body().Stuck != "" {
		c.Stuck = v.Stuck
	}
	if !slices.ContainsFunc(lines, func(l *event.Line) bool { return l.Kind == event.Phase }) {
		return c
	}
	// A comment's record has the comment's id if it was imported, and the next id of its write if not.
	commented := map[string]bool{}
	for _, l := range lines {
		if l.Kind == event.Comment {
			commented[event.PhasePrefix+l.ID], commented[event.PhasePrefix+event.HashEventID(l.ID, "1")] = true, true
		}
	}
	for _, record := range phases() {
		if commented[record.ID] {
			continue
		}
		l := n.Line(record.ID)
		p := carriedPhase{PhaseRecord: record, Voids: l.Voids(), EarlierRound: !n.InRound(l)}
		if l.Verdict() != "" && l.Phase() != crumb.Serve {
			p.Review = new(l.IsReview())
		}
		c.Phases = append(c.Phases, p)
	}
	return c
}

// citesNewID reports whether the export gives the issue's parent, or the target of an edge, another id than it came with.
func citesNewID(n *index.Node) bool {
	isNew := func(other *index.Node) bool {
		return other != nil && other.BornAs() != "" && other.ID != other.BornAs()
	}
	return isNew(n.ParentNode()) || slices.ContainsFunc(n.Edges(), func(e index.Edge) bool { return isNew(e.To) })
}

// into returns the metadata with c in it.
func (c *carried) into(metadata codec.Raw) codec.Raw {
	data, _ := codec.Marshal(c) // its payloads were read as JSON
	if string(data) == "{}" {
		return metadata
	}
	if len(metadata) > 0 && metadata[0] != '{' {
		metadata = withKey(nil, "value", metadata)
	}
	return withKey(metadata, carriedKey, data)
}

// unpack moves what an export put in the metadata back into the fields.
func (r *record) unpack() {
	if !bytes.Contains(r.Metadata, []byte(`"`+carriedKey+`"`)) {
		return
	}
	var metadata struct {
		Carried *carried   `json:"crumbs"`
		Rest    codec.Rest `json:",embed"`
	}
	if codec.UnmarshalKeeping(r.Metadata, &metadata) != nil || metadata.Carried == nil {
		return // then it is someone else's, and stays where it is
	}
	r.carried, r.Metadata = *metadata.Carried, codec.Raw(metadata.Rest)
	c, f := &r.carried, &r.fields
	// If bd's own field was edited since, the edit is kept.
	if c.Title != "" && shortTitle(c.Title) == f.Title {
		f.Title = c.Title
	}
	if len(r.AcceptanceCriteria) == 1 && criteriaText(c.AcceptanceCriteria) == r.AcceptanceCriteria[0] {
		f.AcceptanceCriteria = c.AcceptanceCriteria
	}
	f.UserStory, f.Deliverables, f.TestSpec, f.FeatureSpec = c.UserStory, c.Deliverables, c.TestSpec, c.FeatureSpec
	f.AcceptanceDoc, f.PlanningContext, f.EpicBranch = c.AcceptanceDoc, c.PlanningContext, c.EpicBranch
	f.Verify, f.Attempts, f.MaxAttempts = c.Verify, count(c.Attempts), count(c.MaxAttempts)
	if f.Status == crumb.Closed {
		f.Resolution = c.Resolution
	} else if f.Status == crumb.Blocked && c.Stuck != nil {
		f.Stuck, f.Reason = c.Stuck.Why, c.Stuck.Message
	}
	c.Phases = slices.DeleteFunc(c.Phases, func(p carriedPhase) bool {
		_, err := foreign.Encode(phaseEvent(event.Ref{ID: string(r.ID)}, p))
		if err != nil {
			r.flaws = append(r.flaws, "a phase record in its metadata "+err.Error())
		}
		return err != nil
	})
}

func count(n int) int { return min(max(n, 0), 1<<30) }

func phaseEvent(issue event.Ref, p carriedPhase) *event.PhaseEvent {
	usage := crumb.ValueOf(p.Usage)
	return &event.PhaseEvent{
		ID: p.ID, IssueID: issue.ID, IssueUID: issue.UID, Phase: p.Phase, Status: p.Status,
		Attempt: count(p.Attempt), Timestamp: event.At(p.Timestamp), Payload: p.Payload, Reason: p.Reason,
		Cost: usage.CostUSD, Tokens: usage.Tokens, Review: p.Review, Voids: p.Voids, PassedOver: p.PassedOver, EarlierRound: p.EarlierRound,
	}
}
