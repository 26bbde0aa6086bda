package index

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// limbo starts the uid of the node that holds what a contested id would get.
const limbo = "contested:"

// name is what an id stands for.
type name struct {
	// owners are the issues created under this id with a uid. Several contest it.
	owners []*Node
	first  [1]*Node
	// alias is the contested issue that is shown under this id.
	alias *Node
	loose *looseUse
}

func (ix *Index) name(id string) *name {
	entry := ix.names[id]
	if entry == nil {
		entry = ix.nameSlab.alloc()
		entry.owners = entry.first[:0]
		ix.names[id] = entry
		ix.noteChildNumber(id)
	}
	return entry
}

// christen gives the node the id on the first of its creating lines.
func (ix *Index) christen(n *Node, l *line, id string) {
	if n.birth != nil && event.Compare(&n.birth.Line, &l.Line) <= 0 {
		return
	}
	if n.birth == nil || n.name != id {
		ix.disown(n)
		n.name, n.ID = id, id
		entry := ix.name(id)
		entry.owners = append(entry.owners, n)
		ix.ownersChanged(id, entry)
	}
	n.birth = l
}

func (ix *Index) disown(n *Node) {
	if n.birth == nil {
		return
	}
	n.birth = nil
	entry := ix.names[n.name]
	entry.owners = remove(entry.owners, n)
	ix.showAs(n, n.name)
	ix.ownersChanged(n.name, entry)
}

func (ix *Index) ownersChanged(id string, entry *name) {
	for _, n := range entry.owners {
		ix.showAs(n, qualified(n, entry.owners))
	}
	ix.retarget(id, entry)
}

// qualified is the id of n among the owners of its name: with rivals, it gains
// as much of the uid as tells them apart, and at least four characters.
func qualified(n *Node, owners []*Node) string {
	if len(owners) == 1 {
		return n.name
	}
	size := min(4, len(n.UID))
	for _, rival := range owners {
		for rival != n && size < len(n.UID) && strings.HasPrefix(rival.UID, n.UID[:size]) {
			size++
		}
	}
	return n.name + "-" + n.UID[:size]
}

func (ix *Index) showAs(n *Node, id string) {
	old := n.ID
	if old == id {
		return
	}
	n.ID = id
	ix.setDirty(n)
	if entry := ix.names[old]; entry != nil && entry.alias == n {
		entry.alias = nil
		ix.retarget(old, entry)
	}
	if id != n.name {
		entry := ix.name(id)
		entry.alias = n
		ix.retarget(id, entry)
	}
}

// Lookup returns the issues that an id names: none, one, or all who contest it.
func (ix *Index) Lookup(id string) []*Node {
	entry := ix.names[id]
	switch {
	case entry == nil:
	case len(entry.owners) > 0:
		return slices.DeleteFunc(slices.Clone(entry.owners), func(n *Node) bool { return !n.exists })
	case entry.alias != nil && entry.alias.exists:
		return []*Node{entry.alias}
	case entry.loose != nil && entry.loose.target.exists:
		return []*Node{entry.loose.target}
	}
	return nil
}

// Taken reports whether creating an issue under this id would contest it.
func (ix *Index) Taken(id string) bool { return len(ix.Lookup(id)) > 0 }

// NextChildID returns parent's id with a number that no id has had after it.
func (ix *Index) NextChildID(parent *Node) string {
	ix.lazy.Lock()
	defer ix.lazy.Unlock()
	if ix.lastChild == nil {
		ix.lastChild = map[string]int{}
		for id := range ix.names {
			ix.noteChildNumber(id)
		}
	}
	return parent.ID + "." + strconv.Itoa(max(ix.lastChild[parent.ID], ix.lastChild[parent.name])+1)
}

func (ix *Index) noteChildNumber(id string) {
	if dot := strings.LastIndexByte(id, '.'); ix.lastChild != nil && dot > 0 {
		if number, err := strconv.ParseUint(id[dot+1:], 10, 31); err == nil {
			ix.lastChild[id[:dot]] = max(ix.lastChild[id[:dot]], int(number))
		}
	}
}

func remove(nodes []*Node, n *Node) []*Node {
	if i := slices.Index(nodes, n); i >= 0 {
		return slices.Delete(nodes, i, i+1)
	}
	return nodes
}
