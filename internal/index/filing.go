package index

import (
	"container/heap"
	"maps"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// filing is a node as the listings and the stats last saw it. Listings sort by
// this copy, so a node that has changed can still be found in its old place.
type filing struct {
	id                    string
	status                crumb.Status
	issueType             crumb.Type
	created, closed, wake event.Time
	active, logged        event.Time
	// place and holds are the digests that tell when other issues have changed the view.
	place, holds             uint64
	priority                 int8
	live, blocked, closeable bool
	stuck, lapsed            bool
	// expires is when its claim lapses, if it has one.
	expires event.Time
}

// refile brings the listings and stats up to date with the touched nodes.
func (ix *Index) refile() (delta Delta) {
	ix.dropIdleListings()
	for _, l := range ix.listings {
		for _, n := range ix.touched {
			l.tree.Delete(n)
		}
	}
	var reheld []*Node
	for _, n := range ix.touched {
		was, wasReady := n.filed, n.ready
		ix.tally(n, -1)
		n.touched = false
		n.file(ix.now)
		if ix.saved == nil { // a resumed index has no subscribers
			n.filed.place, n.filed.holds = n.placeDigest(), n.holdsDigest()
		}
		ix.tally(n, +1)
		ix.wakeAt(n, n.filed.wake, was.wake)
		ix.wakeAt(n, n.filed.expires, was.expires)
		if (n.dirty || n.filed.looksUnlike(&was)) && (n.exists || was.live) || n.ready != wasReady {
			delta.Changed = append(delta.Changed, n)
		}
		if n.filed.holds != was.holds && n.children.size() > 0 {
			reheld = append(reheld, n)
		}
		if n.ready && !wasReady {
			delta.BecameReady = append(delta.BecameReady, n)
		}
		if n.filed.closeable && !was.closeable {
			delta.BecameCloseable = append(delta.BecameCloseable, n)
		}
	}
	for _, l := range ix.listings {
		for _, n := range ix.touched {
			if l.query.selects(n, ix.now) {
				l.tree.Set(n)
			}
		}
	}
	delta.Changed = ix.addBlocked(delta.Changed, reheld)
	return delta
}

// file takes down how the node stands at a time.
func (n *Node) file(now event.Time) {
	n.ready = n.startable(now) && isWork(n.Type)
	n.filed = filing{
		id: n.ID, status: n.Status, issueType: n.Type, priority: int8(n.Priority),
		created: n.CreatedAt, active: n.ActiveAt, logged: n.LoggedAt, closed: n.ClosedAt, wake: n.held.until,
		live: n.Live(), blocked: n.Blocked(), closeable: n.Closeable(), stuck: n.Stuck(),
	}
	if c := n.Claim(); c != nil {
		n.filed.expires, n.filed.lapsed = c.Expires(), c.Expires() <= now
	}
}

// wakeAt has the node looked at again at a time to come, unless that is asked for already.
func (ix *Index) wakeAt(n *Node, at, asked event.Time) {
	if at != asked && at > ix.now && at != event.Never {
		heap.Push(&ix.deferrals, deferral{at, n})
	}
}

func (ix *Index) tally(n *Node, step int) {
	if !n.filed.live {
		return
	}
	ix.stats.Total += step
	ix.stats.ByStatus[n.filed.status] += step
	ix.stats.ByType[n.filed.issueType] += step
	if n.ready {
		ix.stats.Ready += step
	}
	if n.filed.blocked {
		ix.stats.Blocked += step
	}
	if n.filed.stuck {
		ix.stats.Stuck += step
	}
}

// Stats counts the issues.
func (ix *Index) Stats() crumb.Stats {
	stats := ix.stats
	stats.ByStatus, stats.ByType = withoutZeros(stats.ByStatus), withoutZeros(stats.ByType)
	stats.Open, stats.InProgress, stats.Closed = stats.ByStatus[crumb.Open], stats.ByStatus[crumb.InProgress], stats.ByStatus[crumb.Closed]
	return stats
}

func withoutZeros[K comparable](counts map[K]int) map[K]int {
	counts = maps.Clone(counts)
	maps.DeleteFunc(counts, func(_ K, count int) bool { return count == 0 })
	return counts
}

// LabelCounts returns how many issues have each label.
func (ix *Index) LabelCounts() map[string]int {
	counts := map[string]int{}
	for n := range ix.All() {
		for i := 0; i < len(n.Labels) && n.Live(); i++ {
			counts[n.Labels[i]]++
		}
	}
	return counts
}
