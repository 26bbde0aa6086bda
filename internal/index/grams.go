package index

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/crumbs-tracker/crumbs/internal/parallel"
)

// gramSlots is the width of an issue's signature: one bit for each class of three-byte runs.
const gramSlots = 2048

// gramIndex holds a signature of each issue's text, stored slot by slot, so
// that a search reads one bit per issue for each run in its words.
type gramIndex struct {
	// whole is set once every issue has been signed. Searches do without the index until then.
	whole atomic.Bool

	mu    sync.Mutex
	slots [gramSlots][]uint64
	// signed counts the nodes, from the first, that the build has passed.
	signed int
	// outdated are the issues whose signature must be made again before the next search.
	outdated map[*Node]struct{}
}

func eachGram(text string, visit func(slot uint32)) {
	var run uint32
	for i := range len(text) {
		run = run<<8 | uint32(text[i])
		if i >= 2 {
			visit((run << 8) * 0x9e3779b1 >> (32 - bits.Len(gramSlots-1)))
		}
	}
}

// IndexSomeText takes one short step towards an index of the text, and reports whether that is whole. Lines may be added between steps.
// It makes searches independent of the project's size, at the cost of reading all text once and of 256 bytes an issue.
func (ix *Index) IndexSomeText() (done bool) {
	// A chunk is one word of each slot, so that no two workers write to the same.
	const chunk, step = 64, 8 * 64
	nodes, g := ix.all(), ix.textIndex()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.whole.Load() {
		return true
	}
	g.grow(len(nodes))
	end := min(g.signed+step, len(nodes))
	parallel.Chunks(nodes[g.signed:end], chunk, func(nodes []*Node) bool {
		for _, n := range nodes {
			g.sign(n)
		}
		return true
	})
	g.signed = end
	g.whole.Store(end == len(nodes))
	return end == len(nodes)
}

func (ix *Index) textIndex() *gramIndex {
	ix.lazy.Lock()
	defer ix.lazy.Unlock()
	if ix.grams == nil {
		ix.grams = &gramIndex{outdated: map[*Node]struct{}{}}
	}
	return ix.grams
}

func (g *gramIndex) grow(nodes int) {
	if words := (nodes + 63) / 64; words > len(g.slots[0]) {
		words += words / 8
		all := make([]uint64, words*gramSlots)
		for i := range g.slots {
			slot := all[i*words:][:words]
			copy(slot, g.slots[i])
			g.slots[i] = slot
		}
	}
}

// sign sets the bits for the text. Bits of text that is gone stay set,
// which costs a search no more than a look at the issue.
func (g *gramIndex) sign(n *Node) {
	var signature [gramSlots / 64]uint64
	eachGram(n.searchText(), func(slot uint32) { signature[slot/64] |= 1 << (slot % 64) })
	for i, word := range signature {
		for ; word != 0; word &= word - 1 {
			g.slots[i*64+bits.TrailingZeros64(word)][n.seq/64] |= 1 << (n.seq % 64)
		}
	}
}

func (g *gramIndex) outdate(nodes []*Node) {
	if g != nil {
		for _, n := range nodes {
			g.outdated[n] = struct{}{}
		}
	}
}

// mayHave returns a set that holds every issue with all the words.
func (ix *Index) mayHave(words []string) (nodes []*Node) {
	ix.lazy.Lock()
	g := ix.grams
	ix.lazy.Unlock()
	if g == nil || !g.whole.Load() {
		return ix.all()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.grow(len(ix.all()))
	for n := range g.outdated {
		g.sign(n)
	}
	g.outdated = map[*Node]struct{}{}
	possible := slices.Repeat([]uint64{^uint64(0)}, len(g.slots[0]))
	for _, word := range words {
		eachGram(word, func(slot uint32) {
			for i, have := range g.slots[slot] {
				possible[i] &= have
			}
		})
	}
	for i, word := range possible {
		for ; word != 0; word &= word - 1 {
			if seq := i*64 + bits.TrailingZeros64(word); seq < len(ix.all()) {
				nodes = append(nodes, ix.all()[seq])
			}
		}
	}
	return nodes
}
