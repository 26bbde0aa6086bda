package service

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Update implements rpc.API.
func (s *Service) Update(ctx context.Context, p *rpc.UpdateParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	if reflect.ValueOf(p.Content).IsZero() && p.AddLabel == nil && p.RemoveLabel == nil && p.AppendNotes == nil {
		return nil, crumb.Errorf(crumb.Invalid, "update was given nothing to change").WithHint("see the fields with: cr update --help")
	}
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	draft := draftEdit(p.Targets, findLive, func(e *edit) error {
		e.Override = p.Override
		for i := 0; i < len(e.nodes) && p.Type != nil; i++ {
			e.types[e.nodes[i]] = crumb.NormalType(*p.Type)
		}
		for _, n := range e.nodes {
			if rpc.RoleOf(ctx) == rpc.AgentRole && liftsLimit(n, p.Status) {
				return crumb.Errorf(crumb.Refused, "in the agent role, update cannot free %s: it is stuck", n.ID).WithHint("ask the user to do that with cr")
			}
			if rpc.RoleOf(ctx) == rpc.AgentRole && leavesWorkflow(e.State, n, p.Type) {
				return crumb.Errorf(crumb.Refused, "in the agent role, update cannot change the type of %s: that would change its workflow", n.ID).WithHint("ask the user to do that with cr")
			}
			if err := e.update(n, p); err != nil {
				return err
			}
		}
		return nil
	})
	return write(ctx, s, p.Write, draft, func(o *store.Outcome) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
		s.trustWritten(ctx, o, p.Verify)
		warnOfReplaced(ctx, o, p)
		return v.targets(p.Targets)(o)
	})
}

// liftsLimit reports whether a change of status would do for an issue that has reached a limit what retry does.
func liftsLimit(n *index.Node, status *string) bool {
	return status != nil && crumb.NormalStatus(*status) != crumb.Blocked && n.Status == crumb.Blocked && n.StatusLine().Body().Stuck != ""
}

// leavesWorkflow reports whether a change of type would take an issue out of the workflow that it has.
func leavesWorkflow(state *store.State, n *index.Node, typed *string) bool {
	_, children := n.Progress()
	steps := present.Steps(n, state.Workflows)
	return typed != nil && steps != nil && !reflect.DeepEqual(steps, state.Workflows.For(crumb.NormalType(*typed), children > 0))
}

func (e *edit) update(n *index.Node, p *rpc.UpdateParams) error {
	if err := e.checkPreconditions(n, p); err != nil {
		return err
	}
	fields, err := plainFields(&p.Content, e.Actor)
	if err != nil {
		return err
	}
	fields.NotesAppend = crumb.ValueOf(p.AppendNotes)
	if p.AppendNotes != nil && strings.TrimSpace(fields.NotesAppend) == "" {
		return crumb.Errorf(crumb.Invalid, "the notes to append are empty")
	}
	fields.LabelsAdd, fields.LabelsRemove = distinctNames(slices.Concat(p.Label, p.AddLabel)), distinctNames(p.RemoveLabel)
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
	if err := e.updatePlace(n, &fields, &p.Content); err != nil {
		return err
	}
	if !reflect.ValueOf(fields).IsZero() {
		*e.Mutate(n) = fields
	}
	return addEdges(e.Tx, &e.proposal, n, n.Ref(), crumb.Blocks, p.DependsOn...)
}

func (e *edit) checkPreconditions(n *index.Node, p *rpc.UpdateParams) error {
	if p.IfStatus != "" {
		if wanted, err := parseStatus(e.State, p.IfStatus); err != nil {
			return err
		} else if n.Status != wanted {
			return crumb.Errorf(crumb.Conflict, "cannot update %s: it is %s, not %s", n.ID, n.Status, wanted).WithHint("nothing was changed")
		}
	}
	if p.IfUpdatedAt != nil && !n.UpdatedAt.Std().Equal(*p.IfUpdatedAt) {
		return crumb.Errorf(crumb.Conflict, "cannot update %s: it has changed since it was read", n.ID).WithHint("nothing was changed")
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
		return closedCannotBe(n, status)
	default:
		err = e.checkHolder(n, "change the status of")
	}
	// A date that has passed would end this deferral at once.
	if status == crumb.Deferred && !fields.DeferUntil.Set && n.DeferUntil != nil && !e.Deferred(n) {
		fields.DeferUntil = event.Clear[time.Time]()
	}
	e.setStatus(n, fields, status)
	return err
}
