package index

import (
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Saved is where an index was saved, and the logs that it was made from. Its methods panic if they fail.
type Saved interface {
	// Get returns a key's value, or "" if there is no such key.
	Get(key string) string
	// Keys yields the rest of each key that has the prefix, in order.
	Keys(prefix string) iter.Seq[string]
	Line(log event.Log, offset int64, size int) string
}

// A resumed index panics with ErrNeedsAll if what it is asked is cheaper, or only possible, with all the lines
// added. Any other panic means that what was saved is wrong. Either way the index is of no further use.
var (
	ErrNeedsAll = errors.New("the answer needs the whole index")
	errDamaged  = errors.New("the saved index does not fit the logs")
)

// saved is a resumed index's way to the rest of itself. Its methods take nil for an index that has no such rest.
type saved struct {
	from Saved
	head
	// changed is how many of the first nodes may differ from their records.
	changed     int
	hasMemories bool
	nextWake    event.Time
	// names has the record of each name that was read back.
	names map[string]string
}

// head is what a saved index says of itself as a whole.
type head struct {
	// at is the time for which it was settled.
	at event.Time
	// seenBits is how many bits of a hash choose its key.
	seenBits int
	// shelved counts the nodes on each shelf.
	shelved [shelfCount]int
}

// Resume returns the index that was saved, without reading its issues. Until the next Settle its clock is that of the save.
// Unlike any other index it changes as it is queried, so it is for one goroutine.
func Resume(from Saved) *Index {
	ix := New(0)
	ix.saved = &saved{from: from, names: map[string]string{}}
	s, r := ix.saved, ix.saved.read(headKey)
	s.at, s.seenBits = r.time(), r.count()
	for i := range s.shelved {
		s.shelved[i] = r.count()
	}
	ix.now = s.at
	r.flags(&ix.hasUsage)
	ix.stats.Total, ix.stats.Ready, ix.stats.Blocked, ix.stats.Stuck = r.count(), r.count(), r.count(), r.count()
	for range r.count() {
		status := crumb.Status(r.text())
		ix.stats.ByStatus[status] = r.count()
	}
	for range r.count() {
		issueType := crumb.Type(r.text())
		ix.stats.ByType[issueType] = r.count()
	}
	ix.addSavedLines(r)
	return ix
}

// Changed reports whether a resumed index has anything to save.
func (ix *Index) Changed() bool { return ix.saved.changed > 0 }

// addSavedLines adds lines that belong to no node.
func (ix *Index) addSavedLines(r *reader) {
	for range r.count() {
		var h event.Head
		r.line(ix, &h)
		ix.saved.check(int64(event.HashID(h.Raw)) == r.number())
		ix.Add(&h)
	}
}

func (s *saved) read(key string) *reader { return new(reader(s.from.Get(key))) }

func (s *saved) keys(prefix string) iter.Seq[string] {
	if s == nil {
		return func(func(string) bool) {}
	}
	return s.from.Keys(prefix)
}

func (*saved) check(sound bool) {
	if !sound {
		panic(errDamaged)
	}
}

// afford gives up if reading back so many issues would take longer than loading all.
func (s *saved) afford(issues int) {
	if issues > 512+s.shelved[loggedShelf]/10 {
		panic(ErrNeedsAll)
	}
}

func (ix *Index) needAll() {
	if ix.saved != nil {
		panic(ErrNeedsAll)
	}
}

func (h *head) seenKey(hash uint64) string {
	return string(binary.BigEndian.AppendUint32([]byte{seenKey}, uint32(hash>>(64-h.seenBits))))
}

func (s *saved) hasSeen(hash uint64) bool {
	if s == nil {
		return false
	}
	want := string(binary.BigEndian.AppendUint64(nil, hash|1))
	for hashes := s.from.Get(s.seenKey(hash)); hashes != ""; hashes = hashes[len(want):] {
		if strings.HasPrefix(hashes, want) {
			return true
		}
	}
	return false
}

// thawed is what a node that was read back was like in the saved index.
type thawed struct {
	ix     *Index
	record string
	// edges are the lines of its edges, until those are needed.
	edges            []*line
	parents, targets []*Node
	filed            filing
	shelves          shelfSet
}

// need is known for a uid that the saved index refers to.
func (ix *Index) need(uid string) *Node {
	n := ix.known(uid)
	ix.saved.check(n != nil)
	return n
}

// thaw reads a node back, with those above it. What its own lines say is replayed
// as ever, and what follows from other issues is taken from its record. See Node.save.
func (ix *Index) thaw(uid string) *Node {
	s := ix.saved
	r := s.read(string(nodeKey) + uid)
	if *r == "" {
		return nil
	}
	s.afford(len(ix.nodes))
	n := ix.newNode(event.Ref{UID: uid})
	t := &thawed{ix: ix, record: string(*r), shelves: shelfSet(r.number())}
	n.thawed, n.children.unread, n.stage, n.dependents.unread = t, r.count(), stage(r.number()), r.count()
	n.ID, n.name, n.born = r.text(), r.text(), r.text()
	r.flags(&n.cited, &n.hasRename, &n.rivalled, &n.retired, &n.inLoop, &n.own.blocked, &n.held.blocked)
	n.own.until, n.held.until = r.time(), r.time()
	n.depth, n.unfinished, n.closed = int32(r.number()), int32(r.number()), int32(r.number())
	if total := (event.Usage{Cost: r.number(), Tokens: r.number()}); ix.hasUsage {
		n.usage = &usage{total: total}
	}
	if told := r.text(); told != "" {
		n.knot, ix.knotted = &Cycle{told: told}, append(ix.knotted, n)
	}
	ix.thawLines(n, r)
	n.parent, n.epic, n.landmark, n.parents = r.node(ix), r.node(ix), r.node(ix), r.nodes(ix)
	n.file(s.at)
	t.filed, t.parents = n.filed, n.parents
	ix.noteStray(n)
	return n
}

func (ix *Index) thawLines(n *Node, r *reader) {
	var h event.Head
	last := &n.lines
	for count, birth := r.count(), r.count(); count > 0; count-- {
		r.line(ix, &h)
		*last = ix.newLine(&h.Line)
		if count == birth {
			n.birth = *last
		}
		if h.Kind == event.Erasure {
			ix.erasures.Add(h.Raw)
		}
		last = &(*last).next
	}
	ix.eachChange(n, func(n *Node, l *line, h *event.Head, change *event.Change) {
		n.take(l, h, change)
		if h.Kind == event.Edge {
			n.thawed.edges = append(n.thawed.edges, l)
		} else if n.usage != nil {
			n.usage.own = n.usage.own.Plus(h.Usage)
			n.usage.summed = n.usage.own
		}
	})
	n.rewired = false
	ix.saved.check(int64(n.linesDigest()) == r.number())
}

// linesDigest tells whether the logs still have the node's lines where they were.
func (n *Node) linesDigest() (sum uint64) {
	for l := n.lines; l != nil; l = l.next {
		sum += event.HashID(l.Raw) + event.HashID(l.ID)
	}
	return sum
}

// thawName reads back what an id stands for. See name.save.
func (ix *Index) thawName(id string) *name {
	r := ix.saved.read(string(nameKey) + id)
	if *r == "" {
		return nil
	}
	entry := ix.nameSlab.alloc()
	ix.names[id], ix.saved.names[id] = entry, string(*r)
	var hasLoose bool
	r.flags(&hasLoose)
	// Its issues may name it in turn, and then need the bindings.
	if hasLoose {
		entry.loose = &looseUse{partial: true, bindings: map[string]string{}}
		for range r.count() {
			key := r.text()
			entry.loose.bindings[key] = r.text()
		}
		entry.loose.target = r.node(ix)
	}
	for range r.count() {
		entry.longer = new(append(*cmp.Or(entry.longer, new([]string)), r.text()))
	}
	entry.alias, entry.owners = r.node(ix), r.nodes(ix)
	return entry
}
