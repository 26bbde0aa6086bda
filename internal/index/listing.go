package index

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tidwall/btree"
)

const (
	// maxListings lets every connection of a daemon wait on a filter of its own.
	maxListings = 1024
	// maxListed bounds the entries of all listings together, as a multiple of the issues.
	maxListed = 24
)

// listing is the answer to a query, which Settle keeps current. So only the
// first time that a query is asked does it look at issues that it does not return.
type listing struct {
	query Query
	// key tells most other queries from this one, faster than equal does.
	key  string
	tree *btree.BTreeG[*Node]
	// upkeep counts the issues that Settle has filed in it since it was last asked for.
	upkeep int
}

// listing returns the listing for q, and builds it if need be in place of those least recently used.
func (ix *Index) listing(q Query) *listing {
	key := fmt.Sprint(q.Scope, q.Order, q.Labels, q.AnyLabel, q.NoLabel, q.Assignees)
	if l := ix.useListing(&q, key, nil); l != nil {
		return l
	}
	// Other queries go on meanwhile, and one of them may build the same.
	compare := q.Order.compare()
	l := &listing{query: q, key: key, tree: btree.NewBTreeGOptions(func(a, b *Node) bool { return compare(a, b) < 0 }, btree.Options{NoLocks: true})}
	candidates, _ := ix.candidates(&q, math.MaxInt)
	for _, n := range ix.sift(&q, candidates) {
		l.tree.Load(n)
	}
	return ix.useListing(&q, key, l)
}

// useListing returns the listing that is kept for q. If there is none it keeps built, unless that is nil.
func (ix *Index) useListing(q *Query, key string, built *listing) *listing {
	ix.lazy.Lock()
	defer ix.lazy.Unlock()
	if i := slices.IndexFunc(ix.listings, func(l *listing) bool { return l.key == key && l.query.equal(q) }); i >= 0 {
		l := ix.listings[i]
		l.upkeep, ix.listings = 0, append(slices.Delete(ix.listings, i, i+1), l)
		return l
	}
	if built != nil {
		ix.listings = append(ix.listings, built)
		ix.trimListings()
	}
	return built
}

func (ix *Index) trimListings() {
	room := maxListed * len(ix.nodes)
	for i, l := range slices.Backward(ix.listings) {
		room -= l.tree.Len()
		if room < 0 || len(ix.listings)-i > maxListings {
			ix.listings = slices.Delete(ix.listings, 0, i+1)
			return
		}
	}
}

// dropIdleListings forgets those that have cost more to keep than they would to build again.
func (ix *Index) dropIdleListings() {
	for _, l := range ix.listings {
		l.upkeep += len(ix.touched)
	}
	ix.listings = slices.DeleteFunc(ix.listings, func(l *listing) bool { return l.upkeep > max(1024, len(ix.nodes)/8) })
	ix.trimListings()
}

func (q *Query) equal(other *Query) bool {
	// DeepEqual takes equal pointers for equal, and would follow others through the whole index.
	return q.Parent == other.Parent && q.Within == other.Within && reflect.DeepEqual(q, other)
}
