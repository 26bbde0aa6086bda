package beads

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// edits reports whether the line is of a kind that changes an issue's own fields.
func edits(l *event.Line) bool {
	return l.Kind == event.Mutation || l.Kind == event.Gate || l.Kind == event.Import || l.Kind == event.Undo
}

// digests yields each edit of an issue with a hash of all up to it. A time would not do: an edit from
// another clone may be earlier than an export that lacks it. Undone edits count, since an export may hold them.
func digests(n *index.Node) iter.Seq2[*event.Line, string] {
	return func(yield func(*event.Line, string) bool) {
		digest := ""
		for _, l := range n.Recorded() {
			if !edits(l) {
				continue
			}
			digest = event.HashEventID(digest, l.ID)
			if !yield(l, digest) {
				return
			}
		}
	}
}

// peer is bd as a foreign.Peer.
type peer struct{}

// Began goes by the actor: the other importers sign their lines.
func (peer) Began(n *index.Node) bool {
	lines := n.Lines()
	i := slices.IndexFunc(lines, edits)
	return i >= 0 && lines[i].Kind == event.Import && lines[i].Body().Actor == ""
}

func (peer) Exported(n *index.Node, record *event.Line) *event.Line {
	if !strings.Contains(record.Raw, `"as_of":`) {
		return nil
	}
	last, asOf := foreign.LastImport(n.Lines()), originOf(record).Extra.Form.AsOf
	for l, digest := range digests(n) {
		if digest == asOf && (last == nil || l.Order >= last.Order) {
			return l
		}
	}
	return nil
}

// Echoes compares the time, and all that bd changes without a new one.
func (p peer) Echoes(n *index.Node, record *event.Line) bool {
	if p.Began(n) {
		return restates(record, foreign.LastImport(n.Lines()))
	}
	h, parent := foreign.HeadOf(record), n.ParentNode()
	sameParent := parent == nil && h.Change.Parent.UID == "" || parent != nil && (parent.UID == h.Change.Parent.UID || !parent.Exists())
	return h.Time == n.UpdatedAt && sameParent && slices.Equal(sorted(h.Change.Labels), sorted(n.Labels))
}

// restates reports whether a record is an import over again, with what an export fills in: a time of closing or deletion, an edge to the parent.
func restates(record, imported *event.Line) bool {
	if foreign.HeadOf(record).Time != foreign.HeadOf(imported).Time {
		return false
	}
	is, was, now := originOf(record).Extra, originOf(imported).Extra, replay(record)[0]
	return now.same(replay(imported)[0]) && is.Form.Edges == was.Form.Edges && bytes.Equal(is.Metadata, was.Metadata) &&
		(now.fields.Status == crumb.Tombstone || bytes.Equal(is.Rest, was.Rest))
}

func sorted(labels []string) []string { return slices.Sorted(slices.Values(labels)) }
