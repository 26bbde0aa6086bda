package index

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// subtrees returns the roots and all below them, each once and stamped with the current epoch.
func (ix *Index) subtrees(roots []*Node) []*Node {
	ix.epoch += 3 // placeInHierarchy uses the two numbers above
	all := make([]*Node, 0, len(roots))
	add := func(nodes []*Node) {
		for _, n := range nodes {
			if n.visited != ix.epoch {
				n.visited, all = ix.epoch, append(all, n)
			}
		}
	}
	add(roots)
	for i := 0; i < len(all); i++ {
		add(all[i].below())
	}
	return all
}

// placeInHierarchy sets what each node takes from its first parent, parents
// first. The members of a parent loop count as roots.
func (ix *Index) placeInHierarchy(nodes []*Node) {
	waiting, climbing, placed := ix.epoch, ix.epoch+1, ix.epoch+2
	var path []*Node
	for _, n := range nodes {
		path = path[:0]
		for ; n != nil && n.visited == waiting; n = n.LiveParent() {
			n.visited, n.inLoop, path = climbing, false, append(path, n)
		}
		if n != nil && n.visited == climbing {
			for _, member := range path[slices.Index(path, n):] {
				member.inLoop = true
			}
		}
		for _, n := range slices.Backward(path) {
			n.visited = placed
			n.place()
		}
	}
}

func (n *Node) place() {
	p := n.LiveParent()
	n.depth, n.epic, n.landmark = 0, nil, p
	if p == nil || n.inLoop {
		return
	}
	n.depth, n.epic = p.depth+1, p.epic
	if n.epic == nil && p.Type == crumb.Epic {
		n.epic = p
	}
	if p.own == (hold{}) && len(p.parents) <= 1 && p.parent != nil {
		n.landmark = p.landmark
	}
}

// ParentNode returns the first parent, which may be missing or deleted, or nil.
func (n *Node) ParentNode() *Node { return n.parent }

// LiveParent returns the first parent, or nil if it is missing or deleted.
func (n *Node) LiveParent() *Node {
	if n.parent != nil && n.parent.Live() {
		return n.parent
	}
	return nil
}

// Epic returns the topmost epic above, or nil.
func (n *Node) Epic() *Node { return n.epic }

// Depth is the number of ancestors by first parents.
func (n *Node) Depth() int { return int(n.depth) }

// Children returns the direct children, through any parent link, in the usual order.
func (n *Node) Children() []*Node { return liveSorted(n.below()) }

// Descendants returns all the issues below, each once, tier by tier and in the usual order.
func (n *Node) Descendants() []*Node {
	return reach(n, (*Node).Children)
}

// Family returns the issue and all below it, deleted ones too.
func (n *Node) Family() []*Node {
	found, seen := []*Node{n}, map[*Node]bool{n: true}
	for i := 0; i < len(found); i++ {
		for _, child := range found[i].below() {
			if child.exists && !seen[child] {
				seen[child], found = true, append(found, child)
			}
		}
	}
	return found
}

// Parents returns the parents that are not missing or deleted.
func (n *Node) Parents() []*Node { return liveSorted(n.parents) }

// Ancestors returns all the issues above, each once, nearest first.
func (n *Node) Ancestors() []*Node {
	return reach(n, func(n *Node) []*Node { return n.parents })
}

// reach returns the live issues that steps lead to from start.
func reach(start *Node, step func(*Node) []*Node) []*Node {
	found, _ := reachWithin(start, step, nil, 0)
	return found
}

// reachWithin gives up, and says so, rather than pass a budget. size, unless it is nil, says how many a step would lead to.
func reachWithin(start *Node, step func(*Node) []*Node, size func(*Node) int, budget int) (found []*Node, whole bool) {
	seen := map[*Node]bool{start: true}
	found = []*Node{start}
	for i := 0; i < len(found); i++ {
		if size != nil && len(found)+size(found[i]) > budget {
			return nil, false
		}
		for _, n := range step(found[i]) {
			if n.Live() && !seen[n] {
				seen[n], found = true, append(found, n)
			}
		}
	}
	return found[1:], true
}

// Row is one line of a tree.
type Row struct {
	*Node
	Level int
	// Via is the type of the edge that leads here, if an edge does.
	Via crumb.DepType
	// Repeat marks an issue whose branches are at another row.
	Repeat bool
}

// Tree lists the hierarchy under each root in drawing order.
func Tree(roots []*Node) []Row {
	return unfold(roots, func(n *Node) (rows []Row) {
		for _, child := range n.Children() {
			row := Row{Node: child}
			if child.parent != n {
				row.Via = crumb.ParentChild
			}
			rows = append(rows, row)
		}
		return rows
	})
}

// DependencyTree lists what root depends on, and what those do, in drawing order.
func DependencyTree(root *Node) []Row {
	return unfold([]*Node{root}, func(n *Node) (rows []Row) {
		for _, e := range n.Edges() {
			if e.To.Live() {
				rows = append(rows, Row{Node: e.To, Via: e.Type})
			}
		}
		return rows
	})
}

// unfold walks depth first without recursion, and opens each issue once.
func unfold(roots []*Node, branches func(*Node) []Row) []Row {
	var rows, stack []Row
	opened := map[*Node]bool{}
	for _, root := range roots {
		if !opened[root] {
			stack = append(stack, Row{Node: root})
		}
		for len(stack) > 0 {
			row := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			row.Repeat = opened[row.Node]
			if !row.Repeat {
				opened[row.Node] = true
				for _, branch := range slices.Backward(branches(row.Node)) {
					branch.Level = row.Level + 1
					stack = append(stack, branch)
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}
