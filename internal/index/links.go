package index

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Every way from one node to many goes through this file, so that a resumed index can read them back first.

// links are the nodes that point at one: its children or its dependents.
type links struct {
	nodes []*Node
	// unread counts those that are only in the saved index.
	unread int
}

func (l *links) size() int { return len(l.nodes) + l.unread }

func (l *links) add(n *Node) { l.nodes = append(l.nodes, n) }

func (l *links) remove(n *Node) {
	if i := slices.Index(l.nodes, n); i >= 0 {
		l.nodes = slices.Delete(l.nodes, i, i+1)
	} else {
		l.unread--
	}
}

// read adds the saved links of a kind that lead to n, and that still do.
func (l *links) read(n *Node, kind byte, still func(*Node) bool) {
	ix, added := n.thawed.ix, len(l.nodes)
	ix.saved.afford(l.unread)
	for uid := range ix.saved.keys(linkKey(kind, n.UID, "")) {
		if other := ix.need(uid); still(other) && !slices.Contains(l.nodes[:added], other) {
			l.add(other)
		}
	}
	ix.saved.check(len(l.nodes) == added+l.unread)
	l.unread = 0
}

// below returns the children, deleted ones too, in no order.
func (n *Node) below() []*Node {
	if n.children.unread > 0 {
		n.children.read(n, childKey, func(child *Node) bool { return slices.Contains(child.parents, n) })
	}
	return n.children.nodes
}

// behind returns the nodes that have an edge to this one, in no order.
func (n *Node) behind() []*Node {
	if n.dependents.unread > 0 {
		n.dependents.read(n, dependentKey, func(d *Node) bool { return d.thawed.edges != nil || slices.Contains(d.targets, n) })
	}
	return n.dependents.nodes
}

// out returns the node's edges. Were they read back with it, one issue would bring a whole chain along.
func (n *Node) out() []Edge {
	if n.thawed != nil && n.thawed.edges != nil {
		n.readEdges()
	}
	return n.edges
}

func (n *Node) readEdges() {
	t := n.thawed
	lines := t.edges
	t.edges = nil
	for _, l := range lines {
		var h event.Head
		_ = t.ix.decoder.Decode(event.Deps, l.Raw, &h) // it decoded when it was added
		t.ix.pin(n, l, &h)
		n.edges = append(n.edges, newEdge(t.ix.resolve(h.Link.To), l, &h.Link))
	}
	n.compactEdges()
	n.targets = targetsOf(n.edges)
	t.targets = n.targets
}

func newEdge(to *Node, l *line, link *event.Link) Edge {
	return Edge{To: to, Line: &l.Line, Type: link.Type, removed: link.Removed, AnyChild: link.AnyChild}
}

// all returns every node.
func (ix *Index) all() []*Node {
	ix.needAll()
	return ix.nodes
}

// fixedSize is the number of nodes, or 0 if a query may add to them.
func (ix *Index) fixedSize() int {
	if ix.saved != nil {
		return 0
	}
	return len(ix.nodes)
}

// known returns the node with a uid, or nil.
func (ix *Index) known(uid string) *Node {
	n := ix.byUID[uid]
	if n == nil && ix.saved != nil {
		return ix.thaw(uid)
	}
	return n
}

// entry returns what an id stands for, or nil.
func (ix *Index) entry(id string) *name {
	entry := ix.names[id]
	if entry == nil && ix.saved != nil {
		return ix.thawName(id)
	}
	return entry
}

func (ix *Index) hasSeen(hash uint64) bool { return ix.seen.has(hash) || ix.saved.hasSeen(hash) }

// see reports whether the hash of an event id is new.
func (ix *Index) see(hash uint64) bool { return !ix.saved.hasSeen(hash) && ix.seen.add(hash) }
