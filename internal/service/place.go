package service

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// updatePlace changes an issue's type, its parent or both.
func (e *edit) updatePlace(n *index.Node, fields *event.Fields, c *rpc.Content) (err error) {
	if c.Type != nil && e.types[n] != n.Type {
		fields.Type, err = parseType(e.State, *c.Type)
	}
	parent := n.ParentNode()
	if c.Parent != nil && err == nil {
		parent, err = e.move(n, fields, *c.Parent)
	}
	if err != nil || fields.Type == "" && parent == n.ParentNode() {
		return err
	}
	return e.checkPlace(n, parent)
}

// move gives an issue another first parent, or none for "", and returns it.
func (e *edit) move(n *index.Node, fields *event.Fields, parentID string) (*index.Node, error) {
	if parentID == "" {
		fields.SetParent(event.Ref{})
		return nil, nil
	}
	parent, err := findLive(e.State, parentID)
	if err == nil && parent != n.ParentNode() {
		fields.SetParent(parent.Ref())
		e.proposal.Move(n, parent)
	}
	return parent, err
}

// checkPlace holds an issue to the three tiers under the first parent that it will have. If its type changes, that goes for all above and below it.
func (e *edit) checkPlace(n, parent *index.Node) error {
	var parents, children []*index.Node
	if e.typeOf(n) != n.Type {
		parents, children = slices.DeleteFunc(n.Parents(), func(p *index.Node) bool { return p == n.ParentNode() }), n.Children()
	}
	if parent != nil && parent.Live() {
		parents = append(parents, parent)
	}
	for _, p := range parents {
		if err := checkHierarchy(e.State, p, e.typeOf(p), e.typeOf(n)); err != nil {
			return err
		}
	}
	for _, child := range children {
		if err := checkHierarchy(e.State, n, e.typeOf(n), e.typeOf(child)); err != nil {
			return crumb.Errorf(crumb.Invalid, "cannot change %s to the type %s: that cannot hold its child %s, which is of the type %s", n.ID, e.typeOf(n), child.ID, e.typeOf(child)).
				WithHint("move or change its children first; %s", crumb.AsError(err).Hint)
		}
	}
	return nil
}

// typeOf is the type that the write leaves an issue with.
func (e *edit) typeOf(n *index.Node) crumb.Type { return cmp.Or(e.types[n], n.Type) }

// checkHierarchy refuses a parent, of the given type, that the three tiers do not allow.
func checkHierarchy(state *store.State, parent *index.Node, parentType, child crumb.Type) error {
	if state.Config.Hierarchy == workspace.Free || parentType.Holds(child) {
		return nil
	}
	why := "a " + string(parentType) + " has no children"
	if child == crumb.Epic {
		why = "an epic has no parent"
	} else if parentType == crumb.Feature {
		why = "a feature holds only tasks, bugs and chores"
	}
	return crumb.Errorf(crumb.Invalid, "cannot put this %s under %s: %s", child, parent.ID, why).
		WithHint("the tiers are epic, feature, then task, bug or chore; to lift the rule, set hierarchy: free in .crumbs/config.yaml")
}
