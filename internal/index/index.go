// Package index turns events into answers.
//
// Its state is a pure function of the set of lines added and of the clock:
// neither their order nor duplicates make a difference. Add takes lines in, and
// Settle then brings up to date just the issues that they touch. Queries may
// run beside each other, but not beside Add, Drop or Settle. There is no I/O here.
//
// An index can be saved, and later resumed without its lines. It then reads each issue back when that is first needed.
package index

import (
	"iter"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Index holds the issues of one project.
type Index struct {
	nodes []*Node
	byUID map[string]*Node
	names map[string]*name
	// seen holds the hash of every event id, so that a new line is known to be no duplicate.
	seen    idSet
	txns    map[txnKey][]event.Head
	txnIDs  map[txnKey]map[uint64]struct{}
	strays  map[*Node]struct{}
	decoder event.Decoder
	// saved is nil if all the lines were added. Otherwise the maps above hold only what has been needed so far.
	saved *saved

	erasures erase.Set
	memories memories
	// looseIDs are the ids that lines name with no uid, and rebound those whose bindings Settle must look at.
	looseIDs []string
	rebound  map[string]struct{}

	nodeSlab slab[Node]
	nameSlab slab[name]
	lineSlab slab[line]
	unused   *line

	// knotted are the nodes that are in a deadlock.
	knotted []*Node
	// narrowed are the parents left with one child, which an any-children edge then waits for.
	narrowed []*Node
	// unsummed are the nodes whose usage Settle must add up again, if any node has ever had some.
	unsummed []*Node
	hasUsage bool
	// regrouped is set if some of them have gained or lost a child.
	regrouped bool

	dirty   []*Node
	touched []*Node
	// epoch numbers the walks of Settle, so that a node's visited number needs no clearing.
	epoch     uint32
	now       event.Time
	deferrals deferrals
	stats     crumb.Stats

	// lazy guards what queries build at first use and Settle then keeps current.
	lazy      sync.Mutex
	listings  []*listing
	lastChild map[string]uint64
	grams     *gramIndex
}

// New returns an empty index with room for logs of about the given size in bytes.
func New(size int64) *Index {
	const bytesPerLine, bytesPerIssue = 600, 2400
	size = min(size, 1<<30)
	return &Index{
		nodes:   make([]*Node, 0, size/bytesPerIssue),
		byUID:   make(map[string]*Node, size/bytesPerIssue),
		names:   make(map[string]*name, size/bytesPerIssue),
		seen:    newIDSet(int(size / bytesPerLine)),
		txns:    map[txnKey][]event.Head{},
		txnIDs:  map[txnKey]map[uint64]struct{}{},
		strays:  map[*Node]struct{}{},
		rebound: map[string]struct{}{},
		stats:   crumb.Stats{ByStatus: map[crumb.Status]int{}, ByType: map[crumb.Type]int{}},
	}
}

// Add takes in one line. It may change h, and does not keep it.
func (ix *Index) Add(h *event.Head) {
	if h.Txn != "" && h.TxnSize > 1 {
		ix.addToTxn(h)
		return
	}
	ix.route(h)
}

func (ix *Index) route(h *event.Head) {
	switch h.Kind {
	case event.Unknown:
		ix.addUnknown(h)
		return
	case event.Memory:
		ix.addMemory(h)
		return
	case event.Binding:
		ix.needAll() // it may move any line
		ix.bind(h)
		return
	case event.Erasure:
		ix.needAll()
		ix.erasures.Add(h.Raw)
		ix.recheckBindings(h.Issue.ID)
	default:
	}
	l, n := ix.newLine(&h.Line), ix.resolve(h.Issue)
	n.hasRename = n.hasRename || h.Terms.NewID != ""
	if h.Issue.UID == "" {
		use := ix.loose(h.Issue.ID)
		use.lines = append(use.lines, looseLine{line: l})
		ix.recheckBindings(h.Issue.ID)
	} else if h.Creates() {
		ix.christen(n, l, h.Issue.ID)
	}
	if far := h.Refs()[1]; far.Loose() && !crumb.IsExternal(far.ID) {
		use := ix.loose(far.ID)
		use.mentions = append(use.mentions, l)
	}
	l.next, n.lines = n.lines, l
	ix.setDirty(n)
	n.stale = !ix.see(h.Hash) || n.stale || !n.follows(h)
	if !n.stale {
		ix.pin(n, l, h)
		ix.apply(n, l, h, &h.Change)
	}
}

// Drop forgets every line of the issue with the given uid. It is for sources
// that replace records in place, whose lines all carry uids.
func (ix *Index) Drop(uid string) {
	n := ix.known(uid)
	if n == nil {
		return
	}
	ix.disown(n)
	for n.lines != nil {
		l := n.lines
		n.lines = l.next
		*l, ix.unused = line{next: ix.unused}, l
	}
	n.stale = true
	ix.setDirty(n)
}

// node returns the node with ref's uid, which need not exist as an issue yet.
func (ix *Index) node(ref event.Ref) *Node {
	n := ix.known(ref.UID)
	if n == nil {
		n = ix.newNode(ref)
	}
	return n
}

func (ix *Index) newNode(ref event.Ref) *Node {
	n := ix.nodeSlab.alloc()
	n.UID, n.ID, n.name, n.seq = ref.UID, ref.ID, ref.ID, int32(len(ix.nodes))
	ix.byUID[ref.UID], ix.nodes = n, append(ix.nodes, n)
	n.reset()
	return n
}

func (ix *Index) newLine(from *event.Line) *line {
	l := ix.unused
	if l == nil {
		l = ix.lineSlab.alloc()
	} else {
		ix.unused = l.next
	}
	l.Line = *from
	return l
}

// ByUID returns the issue with the given uid, tombstone or not, or nil.
func (ix *Index) ByUID(uid string) *Node {
	if n := ix.known(uid); n != nil && n.exists {
		return n
	}
	return nil
}

// All yields every issue, tombstones too, in no useful order.
func (ix *Index) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, n := range ix.all() {
			if n.exists && !yield(n) {
				return
			}
		}
	}
}

// Size is the number of issues, tombstones aside.
func (ix *Index) Size() int { return ix.stats.Total }

// slab hands out values from shared arrays, which is far cheaper than one
// allocation each when a whole log is loaded.
type slab[T any] struct {
	free  []T
	taken int
}

func (s *slab[T]) alloc() *T {
	if len(s.free) == 0 {
		s.free = make([]T, min(max(s.taken, 16), 4096))
	}
	item := &s.free[0]
	s.free = s.free[1:]
	s.taken++
	return item
}
