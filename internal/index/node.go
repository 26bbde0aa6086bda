package index

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Node is an issue, or a place for one that lines refer to. Callers only read it.
type Node struct {
	UID string
	// ID is what users see: the name, with part of the uid added if it is contested.
	ID string
	event.Values
	UpdatedAt event.Time
	// ActiveAt is the time of the latest event of any kind.
	ActiveAt event.Time
	// LoggedAt also counts erasures, which are no activity.
	LoggedAt event.Time
	// LastOrder is the stamp that a new event must get ahead of.
	LastOrder event.Time

	// name is the id that it was last given, and born the one that it was created under.
	name, born string
	// lines is a list of the node's own, in no order.
	lines *line
	// birth is the first line that creates the issue under its uid, and so names it.
	birth *line
	// applied is the last line that changed Values.
	applied *line
	// edges is read through out, but for the lines that set it.
	edges []Edge
	// statusLine is the last line that set the status, and roundStart the one that began this round.
	statusLine, roundStart *line
	// claims are all that it has had, the latest first.
	claims *Claim
	stints *stint
	usage  *usage
	knot   *Cycle

	// parent is the one that Values names. parents has it first, then those
	// that edges add. Any of them may be missing or deleted.
	parent               *Node
	parents              []*Node
	targets              []*Node
	children, dependents links
	// thawed is set if it was read back from a saved index. Its edges, children and dependents may still be there.
	thawed *thawed

	// epic is the topmost epic above. landmark is the nearest ancestor at which
	// a search for inherited holds has something to look at.
	epic, landmark *Node
	// own is what the status and edges say; held adds its ancestors'.
	own, held hold
	filed     filing

	seq, depth           int32
	unfinished, closed   int32
	failures, reopenings int32
	resolution           uint8
	visited              uint32
	stage                stage

	exists, imported, inLoop, ready bool
	// erased is set if it has an erasure, and cited if some line names it by its uid.
	erased, cited bool
	// hasUndo and hasRename say that it has had such a line. rivalled is set once another issue
	// has had its id, and retired while it is deleted and so has no claim to it.
	hasUndo, hasRename, rivalled, retired bool
	// stale asks Settle to replay the lines, and rewired to link the node anew.
	stale, rewired, dirty, touched bool
}

type line struct {
	event.Line
	next *line
	// shadowed is set if another line of the issue has the same event id and counts instead.
	shadowed bool
}

// Edge is a dependency as its source holds it.
type Edge struct {
	// To may be missing or deleted.
	To *Node
	// Line is the event that decides the edge.
	Line *event.Line
	Type crumb.DepType

	// AnyChild is the gate of a waits-for edge that one finished child opens.
	AnyChild bool

	removed bool
}

// Target is how a new line names the edge's far end. A missing one is named as
// the edge's own line does, so that both mean the same issue whatever arrives later.
func (e Edge) Target() event.Ref {
	if e.To.exists {
		return e.To.Ref()
	}
	var (
		decoder event.Decoder
		h       event.Head
	)
	_ = decoder.Decode(event.Deps, e.Line.Raw, &h) // it decoded when it was added
	return h.Link.To
}

// Ref is how a new line names the issue. One that only loose lines have named gets its uid when they are bound.
func (n *Node) Ref() event.Ref {
	if !n.cited {
		return event.Ref{ID: n.name}
	}
	return event.Ref{ID: n.name, UID: n.UID}
}

// Exists reports whether some line creates the issue.
func (n *Node) Exists() bool { return n.exists }

// Live reports whether the issue exists and is not deleted.
func (n *Node) Live() bool { return n.exists && n.Status != crumb.Tombstone }

// Unfinished reports whether the issue exists and is neither closed nor deleted.
func (n *Node) Unfinished() bool { return n.exists && !n.Status.Finished() }

// Contested reports whether the issue goes by a longer id, because another has the same name.
func (n *Node) Contested() bool { return n.ID != n.name }

// BornAs is the id that the issue was created under, or "" if only loose lines have made it, and so it has no identity apart from its id.
func (n *Node) BornAs() string {
	if n.birth == nil {
		return ""
	}
	return n.born
}

// Overdue reports whether the issue is unfinished and past its due date.
func (n *Node) Overdue(now time.Time) bool {
	return n.Unfinished() && n.DueAt != nil && n.DueAt.Before(now)
}

// MayHold reports whether one of the lines may have a key. It decodes none.
func (n *Node) MayHold(key string) bool {
	for l := n.lines; l != nil; l = l.next {
		if strings.Contains(l.Raw, key) {
			return true
		}
	}
	return false
}

// Ready reports whether the issue is work that can start now.
func (n *Node) Ready() bool { return n.ready }

// Blocked reports whether the issue is unfinished and held up.
func (n *Node) Blocked() bool { return n.held.blocked && n.Unfinished() }

// Progress counts the direct children, tombstones aside.
func (n *Node) Progress() (closed, total int) { return int(n.closed), int(n.closed + n.unfinished) }

// HasUnfinishedChild reports whether a direct child is unfinished.
func (n *Node) HasUnfinishedChild() bool { return n.unfinished > 0 }

// Closeable reports whether the issue is unfinished and has children, all finished.
func (n *Node) Closeable() bool { return n.Unfinished() && n.closed > 0 && n.unfinished == 0 }

// Exhausted reports whether the gate has no attempts left.
func (n *Node) Exhausted() bool { return n.MaxAttempts > 0 && n.Attempts >= n.MaxAttempts }

// Lines returns the lines that count, in order.
func (n *Node) Lines() []*event.Line { return n.linesOf(anyKind) }

// Recorded is Lines with those that were undone.
func (n *Node) Recorded() []*event.Line { return n.linesOf(anyKind | undone) }

// LinesOf is Lines for one kind.
func (n *Node) LinesOf(kind event.Kind) []*event.Line { return n.linesOf(1 << kind) }

func (n *Node) linesOf(wanted kinds) []*event.Line {
	sorted := n.sortedLines(nil, wanted)
	lines := make([]*event.Line, len(sorted))
	for i, l := range sorted {
		lines[i] = &l.Line
	}
	return lines
}

// LastGate returns the line of the latest try of the gate, or nil.
func (n *Node) LastGate() *event.Line {
	if tries := n.LinesOf(event.Gate); len(tries) > 0 {
		return tries[len(tries)-1]
	}
	return nil
}

// Line returns the line with the given event id, or nil.
func (n *Node) Line(id string) *event.Line {
	for l := n.lines; l != nil; l = l.next {
		if l.ID == id && !l.shadowed {
			return &l.Line
		}
	}
	return nil
}

// kinds is a set of event kinds.
type kinds uint16

const (
	// undone is no kind: it asks for the lines that were taken back too.
	undone   = kinds(1 << 15)
	anyKind  = undone - 1
	changes  = kinds(1<<event.Mutation | 1<<event.Import)
	comments = kinds(1 << event.Comment)
	phases   = kinds(1 << event.Phase)
)

// sortedLines appends to buf the lines of the given kinds that count, in order.
func (n *Node) sortedLines(buf []*line, wanted kinds) []*line {
	for l := n.lines; l != nil; l = l.next {
		if wanted&(1<<l.Kind) != 0 && !l.shadowed && (!l.Undone || wanted&undone != 0) {
			buf = append(buf, l)
		}
	}
	slices.Reverse(buf) // the list is newest first, more often than not
	slices.SortFunc(buf, func(a, b *line) int { return event.Compare(&a.Line, &b.Line) })
	return buf
}

// Edges returns the dependencies, oldest first.
func (n *Node) Edges() []Edge {
	edges := slices.DeleteFunc(slices.Clone(n.out()), func(e Edge) bool { return e.removed })
	slices.SortFunc(edges, func(a, b Edge) int { return event.Compare(a.Line, b.Line) })
	return edges
}

// EdgesTo returns the dependencies on target, one for each type.
func (n *Node) EdgesTo(target *Node) []Edge {
	return slices.DeleteFunc(slices.Clone(n.edgesTo(target)), func(e Edge) bool { return e.removed })
}

// edgesTo has the removed ones too.
func (n *Node) edgesTo(target *Node) []Edge {
	from, _ := slices.BinarySearchFunc(n.out(), target.seq, func(e Edge, seq int32) int { return cmp.Compare(e.To.seq, seq) })
	to := from
	for to < len(n.out()) && n.out()[to].To == target {
		to++
	}
	return n.out()[from:to]
}

// EdgeOf returns the edge that the line adds or removes, if no later line has overruled it.
func (n *Node) EdgeOf(l *event.Line) (Edge, bool) {
	if i := slices.IndexFunc(n.out(), func(e Edge) bool { return e.Line == l }); i >= 0 {
		return n.out()[i], true
	}
	return Edge{}, false
}

// Dependents returns the issues that have an edge to this one, in the usual order.
func (n *Node) Dependents() []*Node { return liveSorted(n.behind()) }

func liveSorted(nodes []*Node) []*Node {
	live := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !n.Live() })
	slices.SortFunc(live, ByPriority.compare())
	return live
}

// IDs returns the ids of nodes, as an empty list if there are none.
func IDs(nodes []*Node) []string {
	ids := make([]string, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}
