package merge

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// draft is what one import adds to the store.
type draft struct {
	Report
	ix      *index.Index
	records *records
	peer    foreign.Peer
	taken   []*line
	err     error
	// changed holds the uids of the issues that get an import line.
	changed map[string]bool
	// ahead and behind are set if anything shows the source to be later, or earlier, than one imported before.
	ahead, behind bool
}

// known is a record of an issue that the store has.
type known struct {
	*record
	node *index.Node
	// lines are the node's, in order and with those that were undone, and last is its last import.
	lines []*event.Line
	last  *event.Line
	// age compares the record's time with that of the last import.
	age event.Time
	// erased is set if text was erased from the issue. The record is then masked, and unmasked is its line as it came.
	erased   bool
	unmasked string
}

func newDraft(ix *index.Index, src *foreign.Source, rs *records) *draft {
	d := &draft{ix: ix, records: rs, peer: src.Peer, changed: make(map[string]bool, len(rs.all))}
	d.Report = Report{
		Format: src.Format, Source: src.Path, Found: rs.found, NotIssues: src.NotIssues, Program: src.Program,
		Repeated: append([]string{}, src.Repeated...), LeftOut: src.LeftOut + len(rs.problems), Instructions: []string{},
		Outdated: []string{}, Undecided: []string{}, Problems: append(append([]string{}, src.Problems...), rs.problems...),
	}
	var again []known
	for _, r := range rs.all {
		if n := ix.ByUID(r.Issue.UID); n != nil {
			again = append(again, d.compare(r, n))
			continue
		}
		d.ahead, d.changed[r.Issue.UID] = true, true
		d.add(&r.line)
		d.addMissing(r.edges)
		// Another issue under this id may have a comment with the same event id.
		for _, l := range r.notes {
			d.add(l)
		}
	}
	for n := range ix.All() {
		d.behind = d.behind || n.CreatedAt > rs.newest && rs.byUID[n.UID] == nil && d.peer != nil && d.peer.Began(n)
	}
	if src.Latest {
		d.ahead, d.behind = true, false
	}
	for _, k := range again {
		d.update(k)
	}
	d.addMissing(rs.strays)
	d.addMemories(src)
	d.Repeated = slices.Compact(d.Repeated)
	return d
}

func (d *draft) add(l *line) {
	d.taken = append(d.taken, l)
	d.Added.count(l)
}

func (d *draft) addMissing(lines []*line) {
	for _, l := range lines {
		if !d.ix.HasEvent(l.ID) {
			d.add(l)
		}
	}
}

func (d *draft) compare(r *record, n *index.Node) known {
	k := known{record: r, node: n, lines: n.Recorded(), unmasked: r.Raw}
	if holes := n.Holes(); len(holes) > 0 {
		k.erased = true
		r.mask(n, holes)
	}
	k.last = foreign.LastImport(k.lines)
	switch {
	case k.last == nil:
		k.age = r.Time - n.UpdatedAt
		if d.peer == nil {
			break
		}
		if exported := d.peer.Exported(n, &r.Line); exported != nil {
			k.age = max(r.Time-exported.Order, 0)
		}
	case k.last.Raw != r.Raw && d.records.byUID[n.UID] == r:
		k.age = r.Time - foreign.HeadOf(k.last).Time
		d.ahead, d.behind = d.ahead || k.age > 0, d.behind || k.age < 0
	}
	return k
}

func (d *draft) update(k known) {
	for _, l := range unechoed(k.notes, k.lines) {
		d.add(l)
	}
	switch {
	case d.records.byUID[k.Issue.UID] != k.record:
		d.Repeated = append(d.Repeated, k.node.ID)
		return
	case k.last != nil && k.age == 0 && foreign.Repeats(&k.Line, k.last, k.erased):
	case d.peer != nil && d.peer.Echoes(k.node, &k.Line):
	case !d.supersedes(k):
		if k.age < 0 || k.node.Status == crumb.Tombstone {
			d.Outdated = append(d.Outdated, k.node.ID)
		} else {
			d.Undecided = append(d.Undecided, k.node.ID)
		}
		return
	default:
		d.replace(k)
	}
	d.updateEdges(k)
}

// replace adds the record's import line behind the last, and behind any baselines.
func (d *draft) replace(k known) {
	previous := k.node.UpdatedAt
	if k.last != nil {
		previous = k.last.Order
	}
	if d.peer != nil {
		baselines, untouched := d.peer.Baselines(k.node, &k.Line)
		if untouched {
			return
		}
		for _, b := range baselines {
			l := d.after(d.encode(b.IssueEvent, &k.line), b.After)
			d.taken, previous = append(d.taken, l), l.Order
		}
	}
	d.taken, d.changed[k.Issue.UID] = append(d.taken, d.after(&k.line, previous)), true
	d.UpdatedIssues++
}

// supersedes reports whether a record that differs from its last import is the later of the two.
//
// A tracker may change labels and edges and leave the time as it was, so with equal times
// the rest of the source has to say. A version that was imported before is taken
// for an old copy, unless something shows that the source has moved on since.
func (d *draft) supersedes(k known) bool {
	switch {
	case k.age != 0:
		return k.age > 0
	case k.Time == 0: // a source without times has no older and newer copies
		return true
	case k.node.Status == crumb.Tombstone && !k.deleted:
		return false
	}
	if slices.ContainsFunc(k.lines, func(l *event.Line) bool { return l.Kind == event.Import && foreign.Repeats(&k.Line, l, k.erased) }) {
		return d.ahead && !d.behind
	}
	return d.ahead || !d.behind
}

// lines returns what the draft adds.
func (d *draft) lines() (batch event.Batch) {
	var sizes [event.LogCount]int
	for _, l := range d.taken {
		sizes[l.Kind.Log()] += len(l.Raw) + 1
	}
	for log, size := range sizes {
		if size > 0 {
			batch[log] = make([]byte, 0, size)
		}
	}
	for _, l := range d.taken {
		log := l.Kind.Log()
		batch[log] = append(append(batch[log], l.Raw...), '\n')
	}
	return batch
}
