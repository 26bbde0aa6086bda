package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
)

// Entry is a key of a saved index. A nil Value removes it.
type Entry struct{ Key, Value []byte }

// Savable reports whether every id and uid can be part of a key.
func (ix *Index) Savable() bool {
	unfit := func(id string) bool { return len(id) > 1000 || strings.Contains(id, "\x00") }
	for id := range ix.names {
		if unfit(id) {
			return false
		}
	}
	return !slices.ContainsFunc(ix.nodes, func(n *Node) bool { return unfit(n.UID) || unfit(n.ID) })
}

// Save returns, in the order of their keys, all the entries of a settled index, or those that have changed if
// it was resumed. They say where each line is, and hold no text, unless wholeLines is set for lines that are in no log.
func (ix *Index) Save(wholeLines bool) []Entry {
	h := head{seenBits: max(1, bits.Len(uint(ix.seen.count/64)))}
	if ix.saved != nil {
		h = ix.saved.head
	}
	h.at = ix.now
	parts := parallel.Chunks(ix.nodes, 4096, func(nodes []*Node) *saver {
		s := &saver{now: ix.now, wholeLines: wholeLines}
		for _, n := range nodes {
			s.node(n)
		}
		return s
	})
	rest := &saver{wholeLines: wholeLines}
	ix.saveNames(rest)
	ix.saveSeen(rest, &h)
	for _, part := range parts {
		for i, more := range part.shelved {
			h.shelved[i] += more
		}
	}
	ix.saveHead(rest, &h)
	return sortEntries(append(parts, rest))
}

// saver gathers entries, whose bytes share a few large arrays.
type saver struct {
	now        event.Time
	wholeLines bool
	entries    []Entry
	arena      []byte
	scratch    record
	// shelved is how many nodes each shelf has gained.
	shelved [shelfCount]int
}

func (s *saver) keep(data []byte) []byte {
	if s.arena == nil || cap(s.arena)-len(s.arena) < len(data) {
		s.arena = make([]byte, 0, max(len(data), min(2*cap(s.arena)+1024, 1<<20)))
	}
	from := len(s.arena)
	s.arena = append(s.arena, data...)
	return s.arena[from:len(s.arena):len(s.arena)]
}

func (s *saver) put(key string, value []byte) {
	s.entries = append(s.entries, Entry{s.keep([]byte(key)), s.keep(value)})
}

func (s *saver) remove(key string) { s.entries = append(s.entries, Entry{Key: s.keep([]byte(key))}) }

func (s *saver) node(n *Node) {
	was, shelves := n.thawed, n.shelves(s.now)
	if was == nil {
		was = new(thawed)
	}
	s.scratch = s.scratch[:0]
	n.save(&s.scratch, shelves, s.wholeLines)
	if string(s.scratch) != was.record {
		s.put(string(nodeKey)+n.UID, s.scratch)
	}
	s.links(childKey, n, was.parents, n.parents)
	s.links(dependentKey, n, was.targets, n.targets)
	var oldBuf, newBuf [96]byte
	for shelf := range shelfCount {
		old, now := oldBuf[:0], newBuf[:0]
		if was.shelves.has(shelf) {
			old = shelf.appendKey(old, &was.filed, n.UID, was.ix.saved.at)
		}
		if shelves.has(shelf) {
			now = shelf.appendKey(now, &n.filed, n.UID, s.now)
		}
		if len(old) > 0 && !bytes.Equal(old, now) {
			s.remove(string(old))
			s.shelved[shelf]--
		}
		if len(now) > 0 && !bytes.Equal(old, now) {
			s.put(string(now), nil)
			s.shelved[shelf]++
		}
	}
}

func (s *saver) links(kind byte, from *Node, was, now []*Node) {
	for _, to := range was {
		if !slices.Contains(now, to) {
			s.remove(linkKey(kind, to.UID, from.UID))
		}
	}
	for _, to := range now {
		if !slices.Contains(was, to) {
			s.put(linkKey(kind, to.UID, from.UID), nil)
		}
	}
}

// save writes the record that Index.thaw reads. Index.shelvedBelow reads its first three numbers.
func (n *Node) save(r *record, shelves shelfSet, wholeLines bool) {
	r.number(int64(shelves), int64(n.children.size()), int64(n.stage), int64(n.dependents.size()))
	r.text(n.ID, n.name, n.born)
	r.flags(n.cited, n.hasRename, n.rivalled, n.retired, n.inLoop, n.own.blocked, n.held.blocked)
	r.number(int64(n.own.until), int64(n.held.until), int64(n.depth), int64(n.unfinished), int64(n.closed), n.Usage().Cost, n.Usage().Tokens)
	r.text(cmp.Or(n.knot, &Cycle{}).told)
	// birth is counted from the end of the list, from 1.
	count, birth := 0, 0
	for l := n.lines; l != nil; l = l.next {
		count++
		if birth > 0 || l == n.birth {
			birth++
		}
	}
	r.number(int64(count), int64(birth))
	for l := n.lines; l != nil; l = l.next {
		r.line(&l.Line, wholeLines)
	}
	r.number(int64(n.linesDigest()))
	r.node(n.parent)
	r.node(n.epic)
	r.node(n.landmark)
	r.nodes(n.parents)
}

// save writes the record that Index.thawName reads.
func (entry *name) save(r *record) {
	r.flags(entry.loose != nil)
	if use := entry.loose; use != nil {
		r.count(len(use.bindings))
		for _, key := range slices.Sorted(maps.Keys(use.bindings)) {
			r.text(key, use.bindings[key])
		}
		r.node(use.target)
	}
	var longer []string
	if entry.longer != nil {
		longer = *entry.longer
	}
	r.count(len(longer))
	r.text(longer...)
	r.node(entry.alias)
	r.nodes(entry.owners)
}

func (ix *Index) saveNames(s *saver) {
	for id, entry := range ix.names {
		s.scratch = s.scratch[:0]
		entry.save(&s.scratch)
		if ix.saved == nil || ix.saved.names[id] != string(s.scratch) {
			s.put(string(nameKey)+id, s.scratch)
		}
	}
}

func (ix *Index) saveSeen(s *saver, h *head) {
	hashes := slices.DeleteFunc(slices.Clone(ix.seen.slots), func(hash uint64) bool { return hash == 0 })
	for key, early := range ix.txns {
		if early == nil {
			hashes = append(hashes, key.hash()|1)
		}
	}
	slices.Sort(hashes)
	for len(hashes) > 0 {
		group, key := hashes[0]>>(64-h.seenBits), h.seenKey(hashes[0])
		value := s.scratch[:0]
		if ix.saved != nil {
			value = append(value, ix.saved.from.Get(key)...)
		}
		for ; len(hashes) > 0 && hashes[0]>>(64-h.seenBits) == group; hashes = hashes[1:] {
			value = binary.BigEndian.AppendUint64(value, hashes[0])
		}
		s.put(key, value)
		s.scratch = value
	}
}

// saveHead writes what Resume reads, and the memories.
func (ix *Index) saveHead(s *saver, h *head) {
	lines := func(r *record, all []*event.Line) {
		r.count(len(all))
		for _, l := range all {
			r.line(l, s.wholeLines)
			r.number(int64(event.HashID(l.Raw)))
		}
	}
	var r record
	r.number(int64(h.at), int64(h.seenBits))
	for _, count := range h.shelved {
		r.count(count)
	}
	r.flags(ix.hasUsage)
	r.number(int64(ix.stats.Total), int64(ix.stats.Ready), int64(ix.stats.Blocked), int64(ix.stats.Stuck))
	saveCounts(&r, ix.stats.ByStatus)
	saveCounts(&r, ix.stats.ByType)
	var waiting []*event.Line
	for _, early := range ix.txns {
		for i := range early {
			waiting = append(waiting, &early[i].Line)
		}
	}
	lines(&r, waiting)
	s.put(headKey, r)
	if ix.saved == nil || ix.saved.hasMemories {
		r = r[:0]
		lines(&r, ix.memories.all)
		s.put(memoriesKey, r)
	}
}

func saveCounts[K ~string](r *record, counts map[K]int) {
	r.count(len(counts))
	for key, count := range counts {
		r.text(string(key))
		r.count(count)
	}
}

// sortEntries sorts by the first two bytes of the keys, and then each such group by itself, on all cores.
func sortEntries(parts []*saver) []Entry {
	groups := map[[2]byte][]Entry{}
	for _, part := range parts {
		for _, e := range part.entries {
			var start [2]byte
			copy(start[:], e.Key)
			groups[start] = append(groups[start], e)
		}
	}
	starts := slices.SortedFunc(maps.Keys(groups), func(a, b [2]byte) int { return bytes.Compare(a[:], b[:]) })
	return slices.Concat(parallel.Chunks(starts, 1, func(starts [][2]byte) []Entry {
		entries := groups[starts[0]]
		slices.SortFunc(entries, func(a, b Entry) int { return bytes.Compare(a.Key, b.Key) })
		return entries
	})...)
}
