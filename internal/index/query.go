package index

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Scope is the set of issues that a query starts from.
type Scope uint8

// The scopes. Tombstones are left out, unless a query names that status.
const (
	AllIssues Scope = iota
	UnfinishedIssues
	ReadyIssues
	BlockedIssues
	StuckIssues
	// LapsedIssues have a claim whose lease has run out.
	LapsedIssues
	CloseableIssues
	// Everything has the tombstones too.
	Everything
)

// Order is a way to sort issues. Each ends with the id.
type Order uint8

// The orders.
const (
	// ByPriority is the usual order: priority, then oldest first.
	ByPriority Order = iota
	ByCreated
	// ByUpdated, which goes by activity of any kind, ByLogged and ByClosed put the latest first.
	ByUpdated
	ByLogged
	ByClosed
	ByID
)

func (o Order) compare() func(a, b *Node) int {
	return func(a, b *Node) int {
		x, y := &a.filed, &b.filed
		var c int
		switch o {
		case ByPriority:
			c = cmp.Or(cmp.Compare(x.priority, y.priority), cmp.Compare(x.created, y.created))
		case ByCreated:
			c = cmp.Compare(x.created, y.created)
		case ByUpdated:
			c = cmp.Compare(y.active, x.active)
		case ByLogged:
			c = cmp.Compare(y.logged, x.logged)
		case ByClosed:
			c = cmp.Compare(y.closed, x.closed)
		case ByID:
		}
		if c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(x.id, y.id), strings.Compare(a.UID, b.UID))
	}
}

// Sort puts nodes in this order.
func (o Order) Sort(nodes []*Node) { slices.SortFunc(nodes, o.compare()) }

// Query selects issues. An issue must meet every field that is set.
type Query struct {
	Scope Scope
	// Statuses, Types and Priorities each accept any of their values.
	Statuses   []crumb.Status
	Types      []crumb.Type
	Priorities []crumb.Priority
	// Assignees may have "" for nobody.
	Assignees []string
	// Labels must all be present, one of AnyLabel, and none of NoLabel or NoType.
	Labels, AnyLabel, NoLabel []string
	NoType                    []crumb.Type
	// Verdicts keeps the issues whose last verdict is one of these.
	Verdicts []crumb.Verdict
	// Parent keeps its direct children, and Within its descendants.
	Parent, Within *Node
	// WithEpics counts epics as work, for ReadyIssues. So does naming a type in Types.
	WithEpics bool
	Order     Order
	// Also, if not nil, is a condition that no listing is kept for, such as one that moves with the clock.
	Also func(*Node) bool
	// Pause, if not nil, is called between the steps of a long look at issues that are not selected. It may panic.
	Pause func()
}

// pauseEvery is how many issues make one step.
const pauseEvery = 128

func (q *Query) pauseAt(count int) {
	if q.Pause != nil && count > 0 && count%pauseEvery == 0 {
		q.Pause()
	}
}

// Selects reports whether q selects the issue.
func (ix *Index) Selects(q *Query, n *Node) bool { return q.selects(n, ix.now) }

func (q *Query) selects(n *Node, now event.Time) bool {
	return q.selectsLocally(n, now) && (q.Within == nil || slices.Contains(n.Ancestors(), q.Within))
}

// selectsLocally checks all but Within, which is cheaper to decide from above.
func (q *Query) selectsLocally(n *Node, now event.Time) bool {
	if !q.inScope(n, now) || !anyOf(q.Statuses, n.Status) || !anyOf(q.Types, n.Type) || !anyOf(q.Priorities, n.Priority) {
		return false
	}
	for _, label := range q.Labels {
		if !slices.Contains(n.Labels, label) {
			return false
		}
	}
	has := func(label string) bool { return slices.Contains(n.Labels, label) }
	if len(q.AnyLabel) > 0 && !slices.ContainsFunc(q.AnyLabel, has) || slices.ContainsFunc(q.NoLabel, has) || slices.Contains(q.NoType, n.Type) {
		return false
	}
	return anyOf(q.Assignees, n.Assignee) && (q.Parent == nil || slices.Contains(n.parents, q.Parent)) &&
		(len(q.Verdicts) == 0 || slices.Contains(q.Verdicts, n.Verdict())) && (q.Also == nil || q.Also(n))
}

func (q *Query) inScope(n *Node, now event.Time) bool {
	switch q.Scope {
	case UnfinishedIssues:
		return n.Unfinished()
	case ReadyIssues:
		return n.ready || (len(q.Types) > 0 || q.WithEpics && n.Type == crumb.Epic) && n.startable(now)
	case BlockedIssues:
		return n.Blocked()
	case StuckIssues:
		return n.Stuck()
	case LapsedIssues:
		return n.Lapsed()
	case CloseableIssues:
		return n.Closeable()
	case Everything:
		return n.exists
	default:
		return n.Live() || n.exists && len(q.Statuses) > 0
	}
}

func anyOf[T comparable](wanted []T, value T) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}

// fewIssues can be filtered and sorted faster than a listing can be kept.
const fewIssues = 256

// Select yields the issues that q selects, in its order or in reverse.
func (ix *Index) Select(q Query, reverse bool) iter.Seq[*Node] {
	budget := fewIssues
	if ix.saved != nil {
		if found := ix.selectSaved(&q, reverse); found != nil {
			return found
		}
		budget = math.MaxInt // it keeps no listings
	}
	if candidates, few := ix.candidates(&q, budget); few {
		found := ix.sift(&q, candidates)
		if reverse {
			slices.Reverse(found)
		}
		return slices.Values(found)
	}
	kept := q
	kept.Also, kept.Pause = nil, nil
	tree := ix.listing(kept).tree
	scan := tree.Scan
	if reverse {
		scan = tree.Reverse
	}
	return func(yield func(*Node) bool) {
		passed := 0
		scan(func(n *Node) bool {
			if q.Also == nil || q.Also(n) {
				return yield(n)
			}
			passed++
			q.pauseAt(passed)
			return true
		})
	}
}

// Take returns the first limit issues of seq, or all of them if limit is 0.
func Take(seq iter.Seq[*Node], limit int) []*Node {
	var nodes []*Node
	for n := range seq {
		nodes = append(nodes, n)
		if len(nodes) == limit {
			break
		}
	}
	return nodes
}

// candidates returns a set that holds all that q selects, and none outside its Within, unless that would pass a budget.
func (ix *Index) candidates(q *Query, budget int) (nodes []*Node, whole bool) {
	switch {
	case q.Within != nil:
		return reachWithin(q.Within, (*Node).below, func(n *Node) int { return n.children.size() }, budget)
	case q.Parent != nil && q.Parent.children.size() <= budget:
		return q.Parent.below(), true
	case q.Parent == nil && (budget == math.MaxInt || ix.saved == nil && len(ix.nodes) <= budget):
		return ix.all(), true
	}
	return nil, false
}

func (ix *Index) sift(q *Query, candidates []*Node) (found []*Node) {
	for _, n := range candidates {
		if q.selectsLocally(n, ix.now) {
			found = append(found, n)
		}
	}
	q.Order.Sort(found)
	return found
}
