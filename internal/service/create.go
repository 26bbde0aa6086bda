package service

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Create implements rpc.API.
func (s *Service) Create(ctx context.Context, p *rpc.CreateParams) (rpc.Encoded[crumb.View], error) {
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error { return draftCreate(tx, p) }, func(o *store.Outcome) (rpc.Encoded[crumb.View], error) {
		s.trustWritten(ctx, o, p.Verify)
		return v.written(o)
	})
}

func draftCreate(tx *store.Tx, p *rpc.CreateParams) error {
	fields, err := newIssueFields(tx, &p.Content)
	if err != nil {
		return err
	}
	deps, err := parseDeps(p)
	if err != nil {
		return err
	}
	var parent *index.Node
	for _, id := range slices.Backward(distinctNames(deps[crumb.ParentChild])) {
		parent, err = findLive(tx.State, id)
		if err != nil {
			return err
		}
		if err := checkHierarchy(tx.State, parent, parent.Type, fields.Type); err != nil {
			return err
		}
		fields.SetParent(parent.Ref())
	}
	if parent != nil { // the first is no edge
		deps[crumb.ParentChild] = distinctNames(deps[crumb.ParentChild])[1:]
	}
	ref := event.Ref{UID: event.RandomID()[:12]}
	ref.ID, err = newID(tx.State, p.ID, parent)
	if err != nil {
		return err
	}
	issue := event.NewIssueEvent(event.Mutation, ref)
	issue.Fields = fields
	tx.Add(ref.UID, issue)

	var proposal index.Proposal
	draft := index.Draft(ref.ID)
	for _, depType := range crumb.DepTypes() {
		if err := addEdges(tx, &proposal, draft, ref, depType, deps[depType]...); err != nil {
			return err
		}
	}
	if len(p.DependsOn)+len(p.Deps) == 0 {
		return nil
	}
	if parent != nil {
		proposal.Move(draft, parent)
	}
	return checkDeadlock(&proposal)
}

// parseDeps returns the ids that a new issue is to depend on, by type. Its parent comes first among those of parent-child.
func parseDeps(p *rpc.CreateParams) (map[crumb.DepType][]string, error) {
	deps := map[crumb.DepType][]string{crumb.Blocks: slices.Clone(p.DependsOn), crumb.ParentChild: {crumb.ValueOf(p.Parent)}}
	for _, dep := range p.Deps {
		name, id, typed := strings.Cut(dep, ":")
		if !typed || crumb.IsExternal(dep) || strings.HasPrefix(dep, crumb.ByUID) {
			name, id = "", dep
		}
		depType := crumb.NormalDepType(name)
		if err := crumb.OneOf("dependency type", depType, crumb.DepTypes()); err != nil {
			return nil, err
		} else if strings.TrimSpace(id) == "" {
			return nil, crumb.Errorf(crumb.Invalid, "the dependency %q names no issue", dep).WithHint("write TYPE:ID, as in discovered-from:shop-k3v9")
		}
		deps[depType] = append(deps[depType], id)
	}
	return deps, nil
}

func newIssueFields(tx *store.Tx, c *rpc.Content) (f event.Fields, err error) {
	if c.Title == nil {
		return f, crumb.Errorf(crumb.Invalid, "an issue needs a title").WithHint(`for example: cr create "Fix the login form"`)
	}
	f, err = plainFields(c, tx.Actor)
	if err != nil {
		return f, err
	}
	f.Type, err = parseType(tx.State, cmp.Or(crumb.ValueOf(c.Type), string(crumb.Task)))
	if err != nil {
		return f, err
	}
	f.Status, err = typedStatus(tx.State, cmp.Or(crumb.ValueOf(c.Status), string(crumb.Open)))
	if err != nil {
		return f, err
	}
	if f.Status == crumb.Closed && f.Verify.Value != "" {
		return f, crumb.Errorf(crumb.Refused, "an issue with a verify gate cannot be created closed").WithHint("create it open, and then run: cr close ID")
	}
	if !f.Priority.Set {
		f.Priority = event.To(crumb.DefaultPriority)
	}
	f.CreatedAt, f.LabelsAdd = tx.Time(), distinctNames(c.Label)
	return f, nil
}

func newID(state *store.State, wanted string, parent *index.Node) (string, error) {
	switch {
	case wanted != "" && state.Taken(wanted):
		return "", crumb.Errorf(crumb.Conflict, "the id %s is taken", wanted).WithHint("leave out --id to have one generated")
	case wanted != "":
		return wanted, workspace.CheckID("id", wanted)
	case parent != nil:
		return state.NextChildID(parent), nil
	}
	for {
		if id := state.RootID(state.Config.Prefix, rand.Int64()); !state.Taken(id) {
			return id, nil
		}
	}
}
