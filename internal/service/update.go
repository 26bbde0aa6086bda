package service

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Update implements rpc.API.
func (s *Service) Update(ctx context.Context, p *rpc.UpdateParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	if reflect.ValueOf(p.Content).IsZero() && p.AddLabel == nil && p.RemoveLabel == nil {
		return nil, crumb.Errorf(crumb.Invalid, "update was given nothing to change").WithHint("see the fields with: cr update --help")
	}
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	draft := draftEdit(p.Targets, findLive, func(e *edit) error {
		e.Override = p.Override
		for _, n := range e.nodes {
			if rpc.RoleOf(ctx) == rpc.AgentRole && liftsLimit(n, p.Status) {
				return crumb.Errorf(crumb.Refused, "in the agent role, update cannot free %s: it is stuck", n.ID).WithHint("ask the user to do that with cr")
			}
			if err := e.update(n, p); err != nil {
				return err
			}
		}
		return nil
	})
	return write(ctx, s, p.Write, draft, func(o *store.Outcome) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
		s.trustWritten(ctx, o, p.Verify)
		return v.targets(p.Targets)(o)
	})
}

// liftsLimit reports whether a change of status would do for an issue that has reached a limit what retry does.
func liftsLimit(n *index.Node, status *string) bool {
	return status != nil && crumb.NormalStatus(*status) != crumb.Blocked && n.Status == crumb.Blocked && n.StatusLine().Body().Stuck != ""
}

// Reopen implements rpc.API.
func (s *Service) Reopen(ctx context.Context, p *rpc.IssuesParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.edit(ctx, p.Targets, p.Projection, p.Write, findLive, func(e *edit) error {
		for _, n := range e.nodes {
			if n.Status == crumb.Closed {
				e.setStatus(n, e.Mutate(n), crumb.Open).Assignee = event.Clear[string]()
			} else if n.Status != crumb.Open {
				return crumb.Errorf(crumb.Conflict, "cannot reopen %s: it is %s, not closed", n.ID, n.Status).
					WithHint("set it open with: cr update %s --status open", n.ID)
			}
		}
		return nil
	})
}

// Delete implements rpc.API.
func (s *Service) Delete(ctx context.Context, p *rpc.IssuesParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.edit(ctx, p.Targets, p.Projection, p.Write, find, func(e *edit) error {
		e.Force = p.Force
		for _, n := range e.nodes {
			if !n.Live() {
				continue
			}
			if left := slices.DeleteFunc(n.Children(), func(child *index.Node) bool { return e.named[child] || child.ParentNode() != n }); len(left) > 0 {
				return crumb.Errorf(crumb.Refused, "cannot delete %s: it still has children (%s)", n.ID, someIDs(left)).
					WithHint("name them in the same command, or move them with: cr update ID --parent P")
			}
			if err := e.checkHolder(n, "delete"); err != nil {
				return err
			}
			changeStatus(n, e.Mutate(n), crumb.Tombstone).Forced = e.forced[n]
		}
		return nil
	})
}

// edit is a write to several named issues.
type edit struct {
	*store.Tx
	rpc.Override
	// forced are the issues on which a check was overridden.
	forced   map[*index.Node]bool
	linked   map[link]bool
	nodes    []*index.Node
	named    map[*index.Node]bool
	proposal index.Proposal
}

func newEdit(tx *store.Tx, nodes []*index.Node) *edit {
	e := &edit{Tx: tx, nodes: nodes, named: make(map[*index.Node]bool, len(nodes)), forced: map[*index.Node]bool{}, linked: map[link]bool{}}
	for _, n := range nodes {
		e.named[n] = true
	}
	return e
}

func (s *Service) edit(
	ctx context.Context, targets rpc.Targets, trim rpc.Projection, w rpc.Write,
	lookup func(*store.State, string) (*index.Node, error), draft func(*edit) error,
) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	v, err := newViewer(trim)
	if err != nil {
		return nil, err
	}
	return write(ctx, s, w, draftEdit(targets, lookup, draft), v.targets(targets))
}

func draftEdit(targets rpc.Targets, lookup func(*store.State, string) (*index.Node, error), draft func(*edit) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		nodes, err := findAllOwn(tx, targets, lookup)
		if err != nil {
			return err
		}
		e := newEdit(tx, nodes)
		if err := draft(e); err != nil {
			return err
		}
		return checkDeadlock(&e.proposal)
	}
}

func (e *edit) update(n *index.Node, p *rpc.UpdateParams) error {
	if err := e.checkPreconditions(n, p); err != nil {
		return err
	}
	fields, err := plainFields(&p.Content)
	if err != nil {
		return err
	}
	fields.LabelsAdd, fields.LabelsRemove = labels(slices.Concat(p.Label, p.AddLabel)), labels(p.RemoveLabel)
	if i := slices.IndexFunc(fields.LabelsAdd, func(label string) bool { return slices.Contains(fields.LabelsRemove, label) }); i >= 0 {
		return crumb.Errorf(crumb.Invalid, "the label %q is both added and removed", fields.LabelsAdd[i])
	}
	if p.Label != nil {
		fields.LabelsRemove = append(fields.LabelsRemove,
			slices.DeleteFunc(slices.Clone(n.Labels), func(label string) bool { return slices.Contains(fields.LabelsAdd, label) })...)
	}
	if c := n.Claim(); c != nil && fields.Assignee.Set && fields.Assignee.Value != c.Actor {
		fields.Claim = c.Token()
		if err := e.checkHolder(n, "reassign"); err != nil {
			return err
		}
	}
	if p.Status != nil {
		if err := e.updateStatus(n, &fields, *p.Status); err != nil {
			return err
		}
	}
	if p.Stuck != nil {
		if err := crumb.OneOf("why", p.Stuck.Why, crumb.StoredReasons()); err != nil || fields.Status != crumb.Blocked {
			return cmp.Or[error](err, crumb.Errorf(crumb.Invalid, "stuck goes with a change to the status blocked"))
		}
		fields.Stuck, fields.Reason = p.Stuck.Why, p.Stuck.Message
	}
	fields.Forced = e.forced[n]
	if p.Parent != nil {
		if err := e.move(n, &fields, *p.Parent); err != nil {
			return err
		}
	}
	if !reflect.ValueOf(fields).IsZero() {
		*e.Mutate(n) = fields
	}
	return addBlockers(e.Tx, &e.proposal, n, n.Ref(), p.DependsOn)
}

func (e *edit) checkPreconditions(n *index.Node, p *rpc.UpdateParams) error {
	if p.IfStatus != "" {
		if wanted, err := parseStatus(e.State, p.IfStatus); err != nil {
			return err
		} else if n.Status != wanted {
			return crumb.Errorf(crumb.Conflict, "cannot update %s: it is %s, not %s", n.ID, n.Status, wanted).WithHint("nothing was changed")
		}
	}
	if p.Type != nil && crumb.NormalType(*p.Type) != n.Type {
		return crumb.Errorf(crumb.Invalid, "cannot change the type of %s: a type never changes", n.ID).
			WithHint("create a new issue, and close this one")
	}
	return nil
}

func (e *edit) updateStatus(n *index.Node, fields *event.Fields, name string) error {
	status, err := typedStatus(e.State, name)
	if err != nil {
		return err
	}
	switch {
	case status == crumb.InProgress && n.Claim() != nil && fields.Claim == "":
		// Said again with no new assignee, it must neither end the claim nor make another, and it is no way to take the issue.
		return e.checkHolder(n, "start")
	case status == n.Status && (status == crumb.Closed || status == crumb.Blocked):
		return nil // the resolution, or the reason for being stuck, stays
	case status == crumb.Closed:
		err = e.checkClosable(n, fields.CloseReason.Value)
		if err == nil && (gateOf(n) != "" || fields.Verify.Value != "") {
			return crumb.Errorf(crumb.Refused, "cannot close %s with update: it has a verify gate", n.ID).WithHint("run the gate with: cr close %s", n.ID)
		}
	case n.Status == crumb.Closed && (status == crumb.Blocked || status == crumb.Deferred):
		return crumb.Errorf(crumb.Refused, "cannot make %s %s: it is closed", n.ID, status).WithHint("if it is not done after all, first run: cr reopen %s", n.ID)
	default:
		err = e.checkHolder(n, "change the status of")
	}
	e.setStatus(n, fields, status)
	return err
}

// setStatus is changeStatus for a change that may make others wait for n again.
func (e *edit) setStatus(n *index.Node, fields *event.Fields, status crumb.Status) *event.Fields {
	if (n.Status == crumb.Closed || n.Status == crumb.Pinned) && status != n.Status && status != crumb.Closed {
		e.proposal.Reopen(n)
	}
	if n.Status == crumb.Closed && status != crumb.Closed && !fields.CloseReason.Set {
		fields.CloseReason = event.Clear[string]()
	}
	if n.Status == crumb.Closed && status == crumb.Open && n.AssignedByClaim() && !fields.Assignee.Set {
		fields.Assignee = event.Clear[string]()
	}
	return changeStatus(n, fields, status)
}

func (e *edit) move(n *index.Node, fields *event.Fields, parentID string) error {
	if parentID == "" {
		fields.SetParent(event.Ref{})
		return nil
	}
	parent, err := findLive(e.State, parentID)
	if err != nil || parent == n.ParentNode() {
		return err
	}
	fields.SetParent(parent.Ref())
	e.proposal.Move(n, parent)
	return checkHierarchy(e.State, parent, n.Type)
}
