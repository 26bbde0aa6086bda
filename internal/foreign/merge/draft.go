package merge

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// plan is what one import adds to the store.
type plan struct {
	Report
	ix      *index.Index
	records *records
	taken   []*line
	// changed holds the uids of the issues that get an import line.
	changed map[string]bool
	// ahead and behind are set if anything shows the source to be later, or earlier, than one imported before.
	ahead, behind bool
}

// known is a record of an issue that the store has.
type known struct {
	*record
	node *index.Node
	// imports and edges are the node's lines of those kinds, in order.
	imports []*event.Line
	edges   []*event.Line
	// age compares the record's time with that of the last import.
	age event.Time
	// exported is the line after which the record left in an export, unless an import has come since.
	exported *event.Line
	// erased is set if text was erased from the issue. The record is then masked, and unmasked is its line as it came.
	erased   bool
	unmasked string
}

func (k known) lastImport() *event.Line {
	if len(k.imports) == 0 {
		return nil
	}
	return k.imports[len(k.imports)-1]
}

func newPlan(ix *index.Index, src *Source, rs *records) *plan {
	p := &plan{ix: ix, records: rs, changed: make(map[string]bool, len(rs.all))}
	p.Report = Report{
		Format: src.Format, Source: src.Path, Found: rs.found, NotIssues: src.NotIssues,
		Outdated: []string{}, Undecided: []string{}, Problems: append(append([]string{}, src.Problems...), rs.problems...),
	}
	var again []known
	for _, r := range rs.all {
		if n := ix.ByUID(r.Issue.UID); n != nil {
			again = append(again, p.compare(r, n))
			continue
		}
		p.ahead, p.changed[r.Issue.UID] = true, true
		p.add(&r.line)
		p.addMissing(r.edges)
		// Another issue under this id may have a comment with the same event id.
		for _, l := range r.notes {
			p.add(l)
		}
	}
	for n := range ix.All() {
		p.behind = p.behind || n.CreatedAt > rs.newest && rs.byUID[n.UID] == nil && beads.IsOriginOf(n)
	}
	if src.Latest {
		p.ahead, p.behind = true, false
	}
	for _, k := range again {
		p.update(k)
	}
	p.addMissing(rs.strays)
	return p
}

func (p *plan) add(l *line) {
	p.taken = append(p.taken, l)
	p.Added.count(l)
}

func (p *plan) addMissing(lines []*line) {
	for _, l := range lines {
		if !p.ix.HasEvent(l.ID) {
			p.add(l)
		}
	}
}

func (p *plan) compare(r *record, n *index.Node) known {
	k := known{record: r, node: n, unmasked: r.Raw}
	if holes := n.Holes(); len(holes) > 0 {
		k.erased = true
		r.mask(n, holes)
	}
	lines := n.Lines()
	for _, l := range lines {
		switch l.Kind {
		case event.Import:
			k.imports = append(k.imports, l)
		case event.Edge:
			k.edges = append(k.edges, l)
		default:
		}
	}
	last := k.lastImport()
	if l := beads.ExportedAfter(&r.Line, lines); l != nil && (last == nil || l.Order >= last.Order) {
		k.exported = l
	}
	switch {
	case last == nil && k.exported != nil:
		k.age = max(r.Time-k.exported.Order, 0)
	case last == nil:
		k.age = r.Time - n.UpdatedAt
	case last.Raw != r.Raw:
		k.age = r.Time - decode(event.Issues, last.Raw).Time
		p.ahead, p.behind = p.ahead || k.age > 0, p.behind || k.age < 0
	}
	return k
}

func (p *plan) update(k known) {
	for _, l := range unechoed(k.notes, k.node) {
		p.add(l)
	}
	switch last := k.lastImport(); {
	case last != nil && repeats(&k.Line, last, k.erased):
	case p.Format == beads.Format && asExported(k.record, k.node) && !beads.IsOriginOf(k.node):
	case !p.supersedes(k):
		if k.age < 0 || k.node.Status == crumb.Tombstone {
			p.Outdated = append(p.Outdated, k.node.ID)
		} else {
			p.Undecided = append(p.Undecided, k.node.ID)
		}
		return
	default:
		p.replace(k)
	}
	p.updateEdges(k)
}

// replace adds the record's import line behind the last, and behind any baselines.
func (p *plan) replace(k known) {
	previous := k.node.UpdatedAt
	if last := k.lastImport(); last != nil {
		previous = last.Order
	}
	if p.Format == beads.Format {
		lines, untouched := baselines(k)
		if untouched {
			return
		}
		for _, l := range lines {
			p.taken, previous = append(p.taken, l), l.Order
		}
	}
	p.taken, p.changed[k.Issue.UID] = append(p.taken, after(k.line, previous)), true
	p.UpdatedIssues++
}

// supersedes reports whether a record that differs from its last import is the later of the two.
//
// bd changes labels and edges without touching updated_at, so with equal times
// the rest of the source has to say. A version that was imported before is taken
// for an old copy, unless something shows that the source has moved on since.
func (p *plan) supersedes(k known) bool {
	switch {
	case k.age != 0:
		return k.age > 0
	case k.Time == 0: // a source without times has no older and newer copies
		return true
	case k.node.Status == crumb.Tombstone && !k.deleted:
		return false
	case p.Format != beads.Format: // only an edit by hand leaves the time as it was
		return true
	}
	if slices.ContainsFunc(k.imports, func(l *event.Line) bool { return repeats(&k.Line, l, k.erased) }) {
		return p.ahead && !p.behind
	}
	return p.ahead || !p.behind
}

// updateEdges makes the issue's imported edges those of the record. An edge
// that was last added or removed in Crumbs stays as it is, unless the source has added it since.
func (p *plan) updateEdges(k known) {
	type key struct {
		to      string
		depType crumb.DepType
	}
	keyOf := func(l *line) key { return key{k.target(l.Link.To), l.Link.Type} }
	stored := make([]*line, len(k.edges))
	deciding := make(map[key]*line, len(k.edges))
	for i, l := range k.edges {
		stored[i] = decode(event.Deps, l.Raw)
		deciding[keyOf(stored[i])] = stored[i]
	}
	wanted := make(map[key]bool, len(k.record.edges))
	for _, l := range k.record.edges {
		wanted[keyOf(l)] = true
		switch now := deciding[keyOf(l)]; {
		case now != nil && now.Link.Removed && k.imported(now):
			p.add(after(*l, now.Order))
		case now == nil || l.Order > now.Order && now.Link.Removed:
			p.addMissing([]*line{l})
		case k.imported(now) && (l.Order > now.Order || now.Link.AnyChild != l.Link.AnyChild && p.changed[k.Issue.UID]):
			p.add(after(*l, now.Order))
		}
	}
	for _, l := range stored {
		if deciding[keyOf(l)] == l && !wanted[keyOf(l)] && !l.Link.Removed && k.imported(l) {
			p.taken = append(p.taken, removal(l))
			p.RemovedDependencies++
		}
	}
}

// target returns what an edge of the issue points at: a uid, or else the id of an issue that nobody has.
func (k known) target(to event.Ref) string {
	if to.UID != "" {
		return to.UID
	}
	if i := slices.IndexFunc(k.record.edges, func(l *line) bool { return l.Link.To.ID == to.ID }); i >= 0 {
		return cmp.Or(k.record.edges[i].Link.To.UID, to.ID)
	}
	return to.ID
}

// lines returns what the plan adds.
func (p *plan) lines() (batch event.Batch) {
	var sizes [event.LogCount]int
	for _, l := range p.taken {
		sizes[l.Kind.Log()] += len(l.Raw) + 1
	}
	for log, size := range sizes {
		if size > 0 {
			batch[log] = memory.Buffer(size)
		}
	}
	for _, l := range p.taken {
		log := l.Kind.Log()
		batch[log] = append(append(batch[log], l.Raw...), '\n')
	}
	return batch
}
