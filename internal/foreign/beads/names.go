package beads

import (
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Format is what the uids of issues from beads are hashed with.
const Format = "beads"

// names says which issue each id of a file stands for.
type names struct {
	// byID holds the distinct issues under each id, oldest first.
	byID  map[string][]*entry
	store *foreign.Matcher
}

// identify gives each of the file's issues its uid. For a store that holds issues, the entries must have their records.
func (f *File) identify(ix *index.Index) names {
	ns := names{f.byID, foreign.NewMatcher(ix, Format, "")}
	for _, e := range f.issues {
		if uid, plain := ns.store.Plain(e.identity()); plain && !e.rivalled {
			e.uid = uid
			continue
		}
		rivals := f.byID[e.id]
		if rivals[0] != e {
			continue
		}
		records := make([]*foreign.Record, len(rivals))
		for i, rival := range rivals {
			records[i] = rival.identity()
		}
		ns.store.Match(records...)
		for i, rival := range rivals {
			rival.uid = records[i].UID
		}
	}
	return ns
}

func (e *entry) identity() *foreign.Record {
	r := &foreign.Record{ID: e.id, Created: e.created, Undated: e.undated, UID: e.newUID}
	if e.record != nil {
		r.Title, r.Description = e.record.fields.Title, e.record.Description
	}
	return r
}

// ref returns the issue that the one with the uid from means by an id.
func (ns names) ref(from, id string) event.Ref {
	rivals := ns.byID[id]
	switch {
	case crumb.IsExternal(id):
		return event.Ref{ID: id}
	case len(rivals) == 0:
		return ns.store.Missing(from, id)
	case len(rivals) > 1:
		if ref, known := ns.store.Meant(from, id); known {
			return ref
		}
	}
	return event.Ref{ID: id, UID: rivals[0].uid}
}

// seed is what the ids of an issue's comments are hashed with. It is not the uid,
// so that a comment has one id under whichever uid a store holds the issue.
func (ns names) seed(e *entry) string {
	if !e.rivalled || ns.byID[e.id][0] == e {
		return foreign.BareUID(Format, e.id)
	}
	return event.HashUID(Format, e.id, strconv.FormatInt(int64(e.created), 10))
}

// uid is that of the oldest issue under an id, or "".
func (ns names) uid(id string) string {
	if rivals := ns.byID[id]; len(rivals) > 0 {
		return rivals[0].uid
	}
	return ""
}

// digest sums up which issues an entry refers to.
func (ns names) digest(e *entry) uint64 {
	sum := xxh3.HashString(ns.uid(e.impliedParent))
	for _, id := range e.refs {
		sum = xxh3.HashStringSeed(ns.uid(id), sum)
	}
	return sum
}
