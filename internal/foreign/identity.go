package foreign

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// An id alone does not say which issue a record is: two clones of a tracker can give one id
// to different issues. So a new issue's uid is a hash of its id and its time of creation,
// which every clone derives alike, and an issue that the store has keeps whatever uid it has there.

// Record is what tells one issue of a source from another.
type Record struct {
	ID, Title, Description string
	Created                event.Time
	// Undated is set if the source gives no time of creation. Created may then be another time of the record's.
	Undated bool
	// UID starts as NewUID's, and Match may change it.
	UID string
}

// NewUID is the uid of a record that no issue of the store is.
func NewUID(format string, r *Record) string {
	if r.Undated {
		return event.HashUID(format, r.ID, "title", r.Title)
	}
	return event.HashUID(format, r.ID, strconv.FormatInt(Second(r.Created), 10))
}

// BareUID is the hash of an id alone. Stores hold issues, and references to missing ones, under such uids.
func BareUID(format, id string) string { return event.HashUID(format, id) }

// Second is as much of a time as survives a trip through bd.
func Second(t event.Time) int64 { return int64(t) / int64(time.Second) }

// sameMoment reports whether two times are one, of which either may have lost digits.
func sameMoment(a, b event.Time) bool {
	const second, millisecond = event.Time(time.Second), event.Time(time.Millisecond)
	return a != 0 && a/second == b/second && (a%second == 0 || b%second == 0 || a/millisecond == b/millisecond)
}

// Matcher finds the records of one source among the issues of a store.
type Matcher struct {
	ix *index.Index
	// actor signs the format's import lines.
	format, actor string
	empty         bool
	// taken holds the uids that were given out, and that a second record might want.
	taken map[string]bool
	// awaited holds the uids of the missing issues that others refer to.
	awaited map[string]bool
	// former holds issues by the ids that they have had, and that may no longer find them.
	former map[string][]*index.Node
}

// NewMatcher starts on a source.
func NewMatcher(ix *index.Index, format, actor string) *Matcher {
	m := &Matcher{ix: ix, format: format, actor: actor, empty: true, taken: map[string]bool{}}
	for range ix.All() {
		m.empty = false
		break
	}
	return m
}

// Plain returns the uid of a record with no rival, if that takes no closer look. Nearly every record is one.
func (m *Matcher) Plain(r *Record) (uid string, plain bool) {
	if m.empty {
		return r.UID, true
	}
	n := m.ix.ByUID(r.UID)
	if n == nil {
		n = m.ix.ByUID(BareUID(m.format, r.ID))
	}
	if n == nil || n.Contested() || !bornTogether(r, n) {
		return "", false
	}
	return n.UID, true
}

// Match gives uids to the distinct records that a source has under one id.
func (m *Matcher) Match(rivals ...*Record) {
	issues, left := m.Named(rivals[0].ID), slices.Clone(rivals)
	lone := len(rivals) == 1 && len(issues) <= 1
	// The surer signs go first, so that no record takes an issue from its true owner.
	for _, is := range []func(*Record, *index.Node) bool{bornTogether, m.wasImportedAs, m.isUndatedVersion(issues, rivals)} {
		left = slices.DeleteFunc(left, func(r *Record) bool {
			i := slices.IndexFunc(issues, func(n *index.Node) bool { return !m.taken[n.UID] && is(r, n) })
			if i < 0 {
				return false
			}
			r.UID = issues[i].UID
			if !lone || issues[i].Contested() {
				m.taken[r.UID] = true
			}
			return true
		})
	}
	for _, r := range left {
		if len(issues) == 0 && m.isAwaited(r.ID) {
			r.UID = BareUID(m.format, r.ID)
		}
		for m.taken[r.UID] || m.ix.ByUID(r.UID) != nil {
			r.UID = event.HashUID(r.UID, strconv.FormatInt(int64(r.Created), 10))
		}
		if !lone {
			m.taken[r.UID] = true
		}
	}
}

// Named returns the issues that a source may mean by an id: those too that have since been renamed, or deleted in favour of a twin.
func (m *Matcher) Named(id string) []*index.Node {
	if m.former == nil {
		m.former = map[string][]*index.Node{}
		for n := range m.ix.All() {
			for _, name := range formerIDs(n) {
				m.former[name] = append(m.former[name], n)
			}
		}
	}
	issues := m.ix.Lookup(id)
	for _, n := range m.former[id] {
		if !slices.Contains(issues, n) {
			issues = append(issues, n)
		}
	}
	return issues
}

func formerIDs(n *index.Node) (ids []string) {
	if n.ID != n.BornAs() {
		ids = append(ids, n.BornAs())
	}
	for _, l := range n.Recorded() {
		if l.Kind == event.Mutation && strings.Contains(l.Raw, `"new_id":`) {
			ids = append(ids, HeadOf(l).Terms.NewID)
		}
	}
	return ids
}

// bornTogether also finds an issue that was made in Crumbs, and has come back in an export.
func bornTogether(r *Record, n *index.Node) bool {
	if r.Undated {
		return r.UID == n.UID
	}
	return sameMoment(r.Created, n.CreatedAt)
}

// wasImportedAs reports whether a version that was imported has the record's time of creation, or its words.
func (m *Matcher) wasImportedAs(r *Record, n *index.Node) bool {
	return slices.ContainsFunc(Imports(n, m.actor), func(l *event.Line) bool {
		h := HeadOf(l)
		if sameMoment(r.Created, h.Change.CreatedAt) {
			return true
		}
		var text event.Text
		text.Apply(l)
		return h.Change.Title == r.Title && (r.Undated || crumb.ValueOf(text.Description) == r.Description)
	})
}

// isUndatedVersion takes a lone record for a lone issue with a new title, if there is no time to go by.
func (m *Matcher) isUndatedVersion(issues []*index.Node, rivals []*Record) func(*Record, *index.Node) bool {
	return func(r *Record, n *index.Node) bool {
		imports := Imports(n, m.actor)
		if len(rivals) > 1 || len(imports) == 0 || slices.ContainsFunc(issues, func(other *index.Node) bool { return other != n && len(Imports(other, m.actor)) > 0 }) {
			return false
		}
		first := HeadOf(imports[0]).Change
		return r.Undated || first.CreatedAt == 0 || n.UID == NewUID(m.format, &Record{ID: r.ID, Title: first.Title, Undated: true})
	}
}

// isAwaited reports whether the store refers to a missing issue by the bare uid of this id.
func (m *Matcher) isAwaited(id string) bool {
	if m.awaited == nil {
		m.awaited = map[string]bool{}
		for n := range m.ix.All() {
			if parent := n.ParentNode(); parent != nil && !parent.Exists() {
				m.awaited[parent.UID] = true
			}
			for _, e := range n.Edges() {
				if !e.To.Exists() {
					m.awaited[e.To.UID] = true
				}
			}
		}
	}
	return len(m.awaited) > 0 && m.awaited[BareUID(m.format, id)]
}

// Meant returns what the issue with the uid from last meant by an id, as its parent or in an edge.
func (m *Matcher) Meant(from, id string) (ref event.Ref, known bool) {
	n := m.ix.ByUID(from)
	if n == nil {
		return ref, false
	}
	// An edit made in Crumbs must not change how an unchanged record converts.
	for _, l := range slices.Backward(n.Lines()) {
		if l.Kind != event.Import && l.Kind != event.Edge || l.Kind == event.Edge && known {
			continue
		}
		switch h := HeadOf(l); {
		case l.Kind == event.Import && h.Change.Parent.ID == id:
			return h.Change.Parent, true
		case l.Kind == event.Edge && h.Link.To.ID == id:
			ref, known = h.Link.To, true
		}
	}
	return ref, known
}

// Missing returns the reference to an id that the source has no record of. Unless
// the store can tell, it has no uid, and so means the issue that comes under that id.
func (m *Matcher) Missing(from, id string) event.Ref {
	if ref, known := m.Meant(from, id); known {
		return ref
	}
	if issues := m.ix.Lookup(id); len(issues) == 1 {
		return event.Ref{ID: id, UID: issues[0].Ref().UID}
	}
	return event.Ref{ID: id}
}
