package beads

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Keys of our own in a line's extra: a record's form, and an edge's type as it was spelt.
const (
	formKey     = "_beads"
	spellingKey = "_type"
)

// convert adds the record's events to w.
func (e *entry) convert(ns names, w *writer) error {
	r, self := e.record, event.Ref{ID: e.id, UID: e.uid}
	issue, batch := &w.issue, &w.batch
	*issue = importLine{w.head(event.Import, "", self, r.updated), r.fields, codec.Raw(r.Rest)}
	parent, parentEdge := r.parent()
	parent = cmp.Or(parent, e.impliedParent)
	if parent != "" {
		issue.Parent, issue.ParentUID = parent, ns.ref(self.UID, parent).UID
	}
	var (
		errs  []error
		edges uint64
		form  = recordForm{ImpliedParent: e.impliedParent != "", NoParent: r.carried.NoParent, AsOf: r.carried.AsOf, NoPriority: r.Priority == ""}
	)
	for i := range r.Dependencies {
		d := &r.Dependencies[i]
		depType, extra := crumb.NormalDepType(d.Type), codec.Raw(d.Rest)
		if d.Type != "" && d.Type != Spelling(depType) {
			quoted, err := codec.Marshal(d.Type)
			extra, errs = withKey(extra, spellingKey, quoted), append(errs, err)
		}
		if i == parentEdge {
			// As an edge too, it would stay a second parent when the first is changed.
			form.ParentEdge = &edgeDetails{d.at, d.CreatedBy, d.Metadata, extra}
			continue
		}
		edge := event.NewEdgeEvent(self, ns.ref(self.UID, string(d.DependsOnID)), depType)
		edge.CreatedAt, edge.Actor, edge.Metadata, edge.Extra = d.at, d.CreatedBy, d.Metadata, extra
		errs = append(errs, batch.Add(edge))
		edges += xxh3.HashStringSeed(edge.ToID, xxh3.HashString(string(depType))+uint64(d.at.Std().Unix()))
	}
	if edges != 0 {
		form.Edges = strconv.FormatUint(edges>>32, 16)
	}
	if r.RecordType != "" {
		issue.Extra = withKey(issue.Extra, "_type", []byte(`"issue"`))
	}
	if len(r.Metadata) > 0 {
		issue.Extra = withKey(issue.Extra, "metadata", r.Metadata)
	}
	if form != (recordForm{}) {
		data, err := codec.Marshal(&form)
		issue.Extra, errs = withKey(issue.Extra, formKey, data), append(errs, err)
	}
	errs = append(errs, batch.Add(issue), e.convertComments(self, ns, w))
	for _, p := range r.carried.Phases {
		errs = append(errs, batch.Add(phaseEvent(self, p)))
	}
	return errors.Join(errs...)
}

// recordForm is how a record was written, where the model alone would not give that back.
type recordForm struct {
	ParentEdge    *edgeDetails `json:"parent_edge,omitempty"`
	ImpliedParent bool         `json:"implied_parent,omitempty"`
	NoParent      bool         `json:"no_parent,omitempty"`
	NoPriority    bool         `json:"no_priority,omitempty"`
	// Edges is a hash of the other edges. bd changes them without touching the
	// record, and with it each set of edges has an import line that tells an old copy from a new one.
	Edges string `json:"edges,omitempty"`
	AsOf  string `json:"as_of,omitempty"`
}

type edgeDetails struct {
	CreatedAt event.Time `json:"created_at,omitzero"`
	CreatedBy string     `json:"created_by,omitempty"`
	Metadata  codec.Raw  `json:"metadata,omitempty"`
	Extra     codec.Raw  `json:"extra,omitempty"`
}

// Spelling is bd's name for a type of edge.
func Spelling(t crumb.DepType) string {
	if t == crumb.RelatesTo {
		return "related"
	}
	return string(t)
}

// withKey returns a JSON object, which may be absent, with one more key.
func withKey(object []byte, key string, value []byte) codec.Raw {
	out := make([]byte, 0, len(`{"":,}`)+len(key)+len(value)+len(object))
	out = append(append(append(append(out, `{"`...), key...), `":`...), value...)
	if rest := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(object), []byte("{"))); len(rest) > 1 {
		return append(append(out, ','), rest...)
	}
	return append(out, '}')
}

func (e *entry) convertComments(self event.Ref, ns names, w *writer) error {
	r, retry := e.record, e.retry
	if len(r.Comments) == 0 && retry == nil {
		return nil
	}
	var (
		errs     []error
		last     event.Time
		seed     = ns.seed(e)
		attempts = map[crumb.Phase]*index.PhaseCounter{crumb.Serve: {}}
		repeats  = map[string]int{}
	)
	// Comments often share a second, and then only their place in the list orders them.
	envelope := func(actor string, at event.Time) event.Envelope {
		if at > last {
			last = at
			return event.Envelope{Actor: actor}
		}
		last++
		return event.Envelope{Actor: actor, Order: last}
	}
	for _, c := range r.Comments {
		// bd numbers comments anew in each clone, so their ids cannot identify them.
		id := event.HashEventID(seed, c.Author, strconv.FormatInt(int64(c.at), 10), c.Text)
		repeats[id]++
		if repeats[id] > 1 {
			id = event.HashEventID(id, strconv.Itoa(repeats[id]))
		}
		line := &w.comment
		*line = commentLine{w.head(event.Comment, id, self, c.at), envelope(c.Author, c.at), c.Text, codec.Raw(c.Rest)}
		errs = append(errs, w.batch.Add(line))
		if record := PhaseOf(self, c.Text); record != nil {
			if attempts[record.Phase] == nil {
				attempts[record.Phase] = new(index.PhaseCounter)
			}
			record.Attempt = attempts[record.Phase].Record(record.Status, 0)
			record.Sign(id, c.at, line.Envelope)
			errs = append(errs, w.batch.Add(record))
		}
	}
	if retry != nil {
		record, at := phaseEvent(self, carriedPhase{PhaseRecord: crumb.PhaseRecord{Phase: crumb.Serve, Status: crumb.Completed, Payload: retry.payload}}), cmp.Or(retry.written, r.updated)
		record.Attempt = max(int(retry.Attempt), attempts[crumb.Serve].Next(crumb.Started)-1, 1)
		record.Sign(event.HashEventID(seed, retry.digest), at, envelope("", at))
		errs = append(errs, w.batch.Add(record))
	}
	return errors.Join(errs...)
}
