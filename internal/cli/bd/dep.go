package bd

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// edgeChange is the answer of dep add and dep remove.
type edgeChange struct {
	Status string `json:"status"`
	From   string `json:"issue_id"`
	To     string `json:"depends_on_id"`
	Type   string `json:"type,omitempty"`
}

// checkDepType refuses the spellings that block in Crumbs, and in bd are types of their own that do not.
func checkDepType(name string) error {
	if normal := crumb.NormalDepType(name); string(normal) != name && normal != crumb.RelatesTo {
		return crumb.Errorf(crumb.Invalid, "bd does not take the dependency type %q for %s", name, normal).WithHint("write %s", normal)
	}
	return nil
}

type depAddCmd struct {
	ID        string `arg:"" help:"The issue that depends."`
	On        string `arg:"" optional:"" name:"depends-on-id" help:"The issue that it depends on."`
	DependsOn string `aliases:"blocked-by" placeholder:"ID" help:"The same, as a flag."`
	Type      string `short:"t" default:"blocks" help:"blocks, related, parent-child, discovered-from, or another type of cr dep add."`
}

func (c *depAddCmd) run(ctx context.Context, s *Shim) error {
	if (c.On == "") == (c.DependsOn == "") {
		return crumb.Errorf(crumb.Invalid, "bd dep add takes two ids, or one and --depends-on")
	}
	from, err := s.find(ctx, c.ID)
	if err = cmp.Or(err, checkDepType(c.Type)); err != nil {
		return err
	}
	to := cmp.Or(c.On, c.DependsOn)
	if !crumb.IsExternal(to) {
		target, err := s.find(ctx, to)
		if err != nil {
			return err
		}
		if err := c.check(ctx, s, from, target); err != nil {
			return err
		}
		to = target.ID
	}
	if slices.ContainsFunc(edgesFrom(from), func(e edge) bool { return e.To == to && e.Type == c.Type }) {
		return crumb.Errorf(crumb.Conflict, "%s already has a %s edge to %s", from.ID, c.Type, to)
	}
	added, err := rpc.DepAdd.Call(ctx, s.Client(), &rpc.DepAddParams{DepParams: rpc.DepParams{ID: from.ID, DependsOn: to, Type: c.Type}})
	return s.Answer(edgeChange{"added", from.ID, to, c.Type}, err, func() { s.Out.Edges("Added", added) })
}

// check refuses what bd does and Crumbs would not: a cycle of edges that block nothing, and any edge up a dotted id.
func (c *depAddCmd) check(ctx context.Context, s *Shim, from, to *crumb.Detail) error {
	if strings.HasPrefix(from.ID, to.ID+".") {
		return crumb.Errorf(crumb.Deadlock, "by its id %s is a child of %s, and so cannot depend on it", from.ID, to.ID)
	}
	if c.Type == string(crumb.ParentChild) {
		if err := s.checkParent(ctx, from.Type, to.ID); err != nil {
			return err
		}
	}
	if c.Type == "relates-to" || len(from.Dependents)+from.ChildrenTotal == 0 {
		return nil
	}
	below, err := s.reach(ctx, []crumb.Detail{*to}, down, math.MaxInt)
	if slices.ContainsFunc(below, func(r reached) bool { return r.ID == from.ID }) {
		return crumb.Errorf(crumb.Deadlock, "that would make a cycle: %s already leads to %s", to.ID, from.ID).WithHint("see how with: bd dep tree %s", to.ID)
	}
	return err
}

type depRemoveCmd struct {
	ID string `arg:"" help:"The issue that depends."`
	On string `arg:"" name:"depends-on-id" help:"The issue that it depends on, or its parent."`
}

func (c *depRemoveCmd) run(ctx context.Context, s *Shim) error {
	from, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	to, err := s.find(ctx, c.On)
	if err != nil {
		return err
	}
	isParent := crumb.ValueOf(from.Parent) == to.ID
	if !isParent || slices.ContainsFunc(from.Dependencies, func(e crumb.Dependency) bool { return e.ToID == to.ID }) {
		_, err = rpc.DepRemove.Call(ctx, s.Client(), &rpc.DepParams{ID: from.ID, DependsOn: to.ID})
	}
	if isParent && err == nil {
		_, err = rpc.Update.Call(ctx, s.Client(), &rpc.UpdateParams{Targets: rpc.Targets{ID: from.ID}, Content: rpc.Content{Parent: new("")}})
	}
	return s.Answer(edgeChange{Status: "removed", From: from.ID, To: to.ID}, err, func() { s.Out.Done("Removed the dependency of "+from.ID+" on", to.ID) })
}

// from is where a walk along edges starts, and which way it goes.
type from struct {
	ID        string    `arg:"" help:"The issue's id."`
	Direction direction `enum:"down,up" default:"down" help:"down to what it depends on, or up to what depends on it."`
}

type depListCmd struct {
	from
	Type string `short:"t" help:"Keep the edges of this type."`
}

func (c *depListCmd) run(ctx context.Context, s *Shim) error {
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	ends, err := s.neighbours(ctx, d, c.Direction)
	ends = slices.DeleteFunc(ends, func(end linked) bool {
		return c.Type != "" && crumb.NormalDepType(end.Via) != crumb.NormalDepType(c.Type)
	})
	return s.Answer(ends, err, func() {
		for _, end := range ends {
			s.Out.Line("%s: %s [P%d] (%s) via %s", end.ID, end.Title, *end.Priority, end.Status, end.Via)
		}
	})
}

type depTreeCmd struct {
	from
	MaxDepth int `short:"d" default:"50" placeholder:"N" help:"Go no deeper than this."`
}

func (c *depTreeCmd) run(ctx context.Context, s *Shim) error {
	if c.MaxDepth < 1 {
		return crumb.Errorf(crumb.Invalid, "--max-depth is less than 1")
	}
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	tree, err := s.reach(ctx, []crumb.Detail{*d}, c.Direction, c.MaxDepth)
	slices.SortFunc(tree, func(x, y reached) int {
		return cmp.Or(x.Depth-y.Depth, cmp.Compare(*x.Priority, *y.Priority), cmp.Compare(x.ID, y.ID))
	})
	return s.Answer(tree, err, func() { s.Out.Tree(branchesOf(tree)) })
}

// branchesOf puts each issue after the one that it was reached from.
func branchesOf(tree []reached) (rows []crumb.Branch) {
	next := map[string][]reached{}
	for _, r := range slices.Backward(tree[1:]) {
		next[r.From] = append(next[r.From], r)
	}
	for stack := []reached{tree[0]}; len(stack) > 0; {
		r := stack[len(stack)-1]
		rows, stack = append(rows, crumb.Branch{View: r.detail.View, Level: r.Depth}), append(stack[:len(stack)-1], next[r.ID]...)
	}
	return rows
}
