package index

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// limbo starts the uid of the node that holds what a contested id would get.
const limbo = "contested:"

// name is what an id stands for.
type name struct {
	// owners are the issues that were created under this id with a uid, or are renamed to it.
	owners []*Node
	first  [1]*Node
	// alias is the issue for which this id is a longer one, and longer lists such ids of the owners.
	alias  *Node
	longer *[]string
	loose  *looseUse
}

// bearers returns the owners that the id names. Several contest it. A deleted issue gives way to any that is not.
func (entry *name) bearers(id string) []*Node {
	if len(entry.owners) == 1 && entry.owners[0].name == id {
		return entry.owners
	}
	named := slices.DeleteFunc(slices.Clone(entry.owners), func(n *Node) bool { return n.name != id })
	if live := slices.DeleteFunc(slices.Clone(named), func(n *Node) bool { return n.retired }); len(live) > 0 {
		return live
	}
	return named
}

func (ix *Index) name(id string) *name {
	entry := ix.entry(id)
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
	if n.birth == nil || n.born != id {
		ix.disown(n)
		n.name, n.born, n.ID = id, id, id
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
	n.birth, n.retired = nil, false
	for _, id := range slices.Compact([]string{n.born, n.name}) {
		ix.entry(id).owners = remove(ix.entry(id).owners, n)
		ix.ownersChanged(id, ix.entry(id))
	}
	n.name = n.born
	ix.showAs(n, n.name)
}

// followName brings the node's claim to an id in line with its renames and its deletion, and reports whether
// that changed anything. Only lines with a uid have a say, since which issue the others belong to follows from it.
func (ix *Index) followName(n *Node) bool {
	if n.birth == nil || !n.hasRename && !n.rivalled {
		return false
	}
	past := ix.Past(n)
	for l := n.lines; l != nil; l = l.next {
		var h event.Head
		_ = ix.decoder.Decode(l.Kind.Log(), l.Raw, &h) // it decoded when it was added
		if h.Issue.UID != "" {
			past.lines = &line{Line: l.Line, next: past.lines}
		}
	}
	past.shadowDuplicates()
	past.replay()
	was, retired := n.name, past.Status == crumb.Tombstone
	if was == past.name && retired == n.retired {
		return false
	}
	n.name, n.retired = past.name, retired
	if was != n.name && was != n.born {
		ix.entry(was).owners = remove(ix.entry(was).owners, n)
	}
	if entry := ix.name(n.name); !slices.Contains(entry.owners, n) {
		entry.owners = append(entry.owners, n)
	}
	ix.ownersChanged(was, ix.entry(was))
	ix.ownersChanged(n.name, ix.entry(n.name))
	return true
}

// ownersChanged gives each issue of that name the id that it is shown under. The longer
// ids go on working once a contest is over, since agents and loose lines may hold them.
func (ix *Index) ownersChanged(id string, entry *name) {
	var stale []string
	if entry.longer != nil {
		stale, entry.longer = *entry.longer, nil
	}
	for _, longer := range stale {
		ix.entry(longer).alias = nil
	}
	bearers := entry.bearers(id)
	for _, n := range entry.owners {
		shown := id
		if len(entry.owners) > 1 {
			shown = qualified(id, n, entry.owners)
			entry.longer = new(append(*cmp.Or(entry.longer, new([]string)), shown))
			ix.name(shown).alias, stale = n, append(stale, shown)
		}
		if len(entry.owners) > 1 && !n.rivalled {
			n.rivalled = true
			ix.setDirty(n)
		}
		if len(bearers) == 1 && bearers[0] == n {
			shown = id
		}
		if n.name == id {
			ix.showAs(n, shown)
		}
	}
	for _, longer := range stale {
		ix.retarget(longer, ix.entry(longer))
	}
	ix.retarget(id, entry)
}

// qualified is the longer id of one of an id's owners: it gains as much of the uid as tells them apart, and at least four characters.
func qualified(id string, n *Node, owners []*Node) string {
	size := min(4, len(n.UID))
	for _, rival := range owners {
		for rival != n && size < len(n.UID) && strings.HasPrefix(rival.UID, n.UID[:size]) {
			size++
		}
	}
	return id + "-" + n.UID[:size]
}

func (ix *Index) showAs(n *Node, id string) {
	if n.ID != id {
		n.ID = id
		ix.setDirty(n)
	}
}

// Lookup returns the issues that an id names: none, one, or all who contest it.
func (ix *Index) Lookup(id string) []*Node {
	entry := ix.entry(id)
	if entry == nil {
		return nil
	}
	switch bearers := entry.bearers(id); {
	case len(bearers) > 0:
		return slices.DeleteFunc(slices.Clone(bearers), func(n *Node) bool { return !n.exists })
	case entry.alias != nil && entry.alias.exists:
		return []*Node{entry.alias}
	case entry.loose != nil && entry.loose.target.exists && len(entry.owners) == 0:
		return []*Node{entry.loose.target}
	}
	return nil
}

// Renamed returns the issues that were created under an id, and now have another.
func (ix *Index) Renamed(id string) []*Node {
	if entry := ix.entry(id); entry != nil {
		return slices.DeleteFunc(slices.Clone(entry.owners), func(n *Node) bool { return n.name == id || !n.exists })
	}
	return nil
}

// Names yields, in no order, every id that names an issue, and some that do not.
func (ix *Index) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for id := range ix.saved.keys(string(nameKey)) {
			if ix.names[id] == nil && !yield(id) {
				return
			}
		}
		for id := range ix.names {
			if !yield(id) {
				return
			}
		}
	}
}

// Taken reports whether an issue has this id, or was created under it.
func (ix *Index) Taken(id string) bool { return len(ix.Lookup(id))+len(ix.Renamed(id)) > 0 }

// NextChildID returns parent's id with a number that no id has had after it.
func (ix *Index) NextChildID(parent *Node) string {
	ix.lazy.Lock()
	defer ix.lazy.Unlock()
	if ix.lastChild == nil {
		ix.lastChild = map[string]uint64{}
		for id := range ix.names {
			ix.noteChildNumber(id)
		}
	}
	for _, above := range slices.Compact([]string{parent.ID, parent.name}) {
		for id := range ix.saved.keys(string(nameKey) + above + ".") {
			ix.noteChildNumber(above + "." + id)
		}
	}
	// Numbers too large to count from are passed over, and may be taken.
	for number := max(ix.lastChild[parent.ID], ix.lastChild[parent.name]) + 1; ; number++ {
		if id := parent.ID + "." + strconv.FormatUint(number, 10); ix.entry(id) == nil {
			return id
		}
	}
}

func (ix *Index) noteChildNumber(id string) {
	if dot := strings.LastIndexByte(id, '.'); ix.lastChild != nil && dot > 0 {
		if number, err := strconv.ParseUint(id[dot+1:], 10, 63); err == nil {
			ix.lastChild[id[:dot]] = max(ix.lastChild[id[:dot]], number)
		}
	}
}

func remove(nodes []*Node, n *Node) []*Node {
	if i := slices.Index(nodes, n); i >= 0 {
		return slices.Delete(nodes, i, i+1)
	}
	return nodes
}
