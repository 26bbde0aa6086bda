package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A line is loose where it names an issue by its id alone. It then follows the
// id, until a binding says which issue it means. Sync writes those, so that
// what arrives from another clone cannot change a line's meaning.

// looseUse tracks the loose lines that name one id.
type looseUse struct {
	// target is what the id means now.
	target *Node
	// lines belong to the id, and mentions name it as a parent or as the target of an edge.
	lines     []looseLine
	mentions  []*line
	referrers map[*Node]struct{}
	// bindings has a uid for the key of each line that is bound.
	bindings map[string]string
	// partial is set if it was read back from a saved index, without its lines, mentions and referrers.
	partial bool
}

type looseLine struct {
	*line
	// bound is the node that holds the line, if that is not the target.
	bound *Node
}

func (ix *Index) loose(id string) *looseUse {
	entry := ix.name(id)
	if entry.loose == nil {
		entry.loose = &looseUse{target: ix.meaning(id, entry)}
		ix.looseIDs = append(ix.looseIDs, id)
	}
	return entry.loose
}

// meaning is the node that a loose line belongs to.
func (ix *Index) meaning(id string, entry *name) *Node {
	bearers := entry.bearers(id)
	if len(bearers) == 0 && entry.alias == nil {
		bearers = entry.owners // lines that were written before a rename stay with their issue
	}
	switch {
	case len(bearers) == 1:
		return bearers[0]
	case len(bearers) > 1:
		return ix.node(event.Ref{ID: id, UID: limbo + id})
	case entry.alias != nil:
		return entry.alias
	default:
		return ix.node(event.Ref{ID: id, UID: event.HashUID("id", id)})
	}
}

// resolve returns the node that a reference points at.
func (ix *Index) resolve(ref event.Ref) *Node {
	if ref.UID == "" {
		return ix.loose(ref.ID).target
	}
	n := ix.node(ref)
	n.cited = true
	return n
}

// pin gives a line's parent or target the uid that it is bound to, if it is, and has n follow any change.
func (ix *Index) pin(n *Node, l *line, h *event.Head) {
	ref := h.Refs()[1]
	if !ref.Loose() {
		return
	}
	use := ix.loose(ref.ID)
	if use.referrers == nil {
		use.referrers = map[*Node]struct{}{}
	}
	use.referrers[n] = struct{}{}
	ref.UID = ix.boundUID(use, l)
}

// key is how a binding names the line, whatever has been erased from it.
func (ix *Index) key(l *line) string {
	amended := l.Line
	ix.erasures.Amend(&amended)
	return amended.Key()
}

func (ix *Index) boundUID(use *looseUse, l *line) string {
	if len(use.bindings) == 0 {
		return ""
	}
	return use.bindings[ix.key(l)]
}

// bind takes in a binding. Of two for one line, the lesser uid counts.
func (ix *Index) bind(h *event.Head) {
	if h.Issue.UID == "" {
		return
	}
	use := ix.loose(h.Issue.ID)
	if use.bindings == nil {
		use.bindings = map[string]string{}
	}
	for _, key := range h.NamedLines() {
		use.bindings[key] = min(cmp.Or(use.bindings[key], h.Issue.UID), h.Issue.UID)
	}
	ix.recheckBindings(h.Issue.ID)
}

// recheckBindings has the next Settle look again at where the id's lines belong.
func (ix *Index) recheckBindings(id string) {
	if entry := ix.entry(id); entry != nil && entry.loose != nil && len(entry.loose.bindings) > 0 {
		ix.rebound[id] = struct{}{}
	}
}

// placeBound moves the lines that have been bound since the last Settle to their issues.
func (ix *Index) placeBound() {
	for _, id := range slices.Sorted(maps.Keys(ix.rebound)) {
		use := ix.entry(id).loose
		moves, changed := map[*line]*Node{}, map[*Node]bool{}
		for i, l := range use.lines {
			if uid := ix.boundUID(use, l.line); uid != "" && (l.bound == nil || l.bound.UID != uid) {
				to := ix.resolve(event.Ref{ID: id, UID: uid})
				use.lines[i].bound, moves[l.line] = to, to
				changed[cmp.Or(l.bound, use.target)], changed[to] = true, true
			}
		}
		for n := range changed {
			ix.moveLines(n, moves)
		}
		for n := range changed {
			ix.christenAnew(n)
		}
		for n := range use.referrers {
			ix.setStale(n)
		}
	}
	clear(ix.rebound)
}

// moveLines hands each of a node's lines that moves names to its new node.
func (ix *Index) moveLines(from *Node, moves map[*line]*Node) {
	ix.setStale(from)
	for link := &from.lines; *link != nil; {
		l := *link
		if to := moves[l]; to != nil && to != from {
			*link, l.next, to.lines = l.next, to.lines, l
			ix.setStale(to)
		} else {
			link = &l.next
		}
	}
}

// christenAnew names a node again, after it has gained or lost bound lines.
func (ix *Index) christenAnew(n *Node) {
	ix.disown(n) // which takes its loose lines away, if it had any
	var (
		h     event.Head
		birth *line
		id    string
	)
	for l := n.lines; l != nil; l = l.next {
		_ = ix.decoder.Decode(l.Kind.Log(), l.Raw, &h) // it decoded when it was added
		named := h.Issue.UID != "" || ix.boundUID(ix.loose(h.Issue.ID), l) != ""
		if named && h.Creates() && (birth == nil || event.Compare(&l.Line, &birth.Line) < 0) {
			birth, id = l, h.Issue.ID
		}
	}
	if birth != nil {
		ix.christen(n, birth, id)
	}
}

// retarget moves an id's loose lines and references to what it means now.
func (ix *Index) retarget(id string, entry *name) {
	use := entry.loose
	if use == nil {
		return
	}
	from, to := use.target, ix.meaning(id, entry)
	if from == to {
		return
	}
	if use.partial {
		ix.needAll()
	}
	use.target = to
	moves := make(map[*line]*Node, len(use.lines))
	for _, l := range use.lines {
		if l.bound == nil {
			moves[l.line] = to
		}
	}
	ix.moveLines(from, moves)
	for n := range use.referrers {
		ix.setStale(n)
	}
}

// IssueOf returns the issue that a line of the logs belongs to, or nil.
func (ix *Index) IssueOf(h *event.Head) *Node {
	uid := h.Issue.UID
	if entry := ix.entry(h.Issue.ID); uid == "" && h.Kind != event.Memory && entry != nil && entry.loose != nil {
		uid = cmp.Or(ix.boundUID(entry.loose, &line{Line: h.Line}), entry.loose.target.UID)
	}
	return ix.ByUID(uid)
}

// Bindings returns the lines that would fix what each loose line means now.
// shared says whether other clones may already have a line.
func (ix *Index) Bindings(shared func(line string) bool) (bindings []*event.IssueEvent) {
	ix.needAll()
	for _, id := range slices.Sorted(slices.Values(ix.looseIDs)) {
		use := ix.entry(id).loose
		if !use.target.exists || strings.HasPrefix(use.target.UID, limbo) || crumb.IsExternal(id) {
			continue
		}
		all := slices.Clone(use.mentions)
		for _, l := range use.lines {
			all = append(all, l.line)
		}
		var keys []string
		for _, l := range all {
			if key := ix.key(l); use.bindings[key] == "" {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		for some := range slices.Chunk(slices.Compact(keys), 1000) {
			bindings = append(bindings, event.NewBinding(event.Ref{ID: id, UID: use.target.lastingUID(shared)}, some))
		}
	}
	return bindings
}

// lastingUID is the issue's uid, unless that stands only for its id, which another clone
// may have given to another issue. Then it comes from the issue's first line.
func (n *Node) lastingUID(shared func(string) bool) string {
	first := n.sortedLines(nil, changes)[0]
	if n.cited || shared(first.Raw) {
		return n.UID
	}
	return event.HashUID("id", n.name, first.Key(), first.Raw)
}

// meant is resolve for a reference in one of the index's lines, and changes nothing.
func (ix *Index) meant(l *line, ref event.Ref) *Node {
	if entry := ix.entry(ref.ID); ref.UID == "" && entry != nil && entry.loose != nil {
		ref.UID = cmp.Or(ix.boundUID(entry.loose, l), entry.loose.target.UID)
	} else if found := ix.Lookup(ref.ID); ref.UID == "" && len(found) == 1 {
		return found[0]
	}
	return cmp.Or(ix.known(ref.UID), &Node{ID: ref.ID, name: ref.ID})
}
