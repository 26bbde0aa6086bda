package service

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// changeStatus names the status and the claim that the writer saw, so that the change is passed over in a
// clone where something else came first. A claim that ends in anything but a close takes its assignee along.
func changeStatus(n *index.Node, fields *event.Fields, status crumb.Status) *event.Fields {
	fields.FromStatus, fields.Status = n.Status, status
	if c := n.Claim(); c != nil {
		fields.Claim = c.Token()
		if status != crumb.Closed && status != crumb.InProgress && !fields.Assignee.Set {
			fields.Assignee = event.Clear[string]()
		}
	}
	return fields
}

// setStatus is changeStatus for a change that may make others wait for n again.
func (e *edit) setStatus(n *index.Node, fields *event.Fields, status crumb.Status) *event.Fields {
	// By bd's rules, the end of a claim unassigns nobody.
	if e.ReviewLater && n.Assignee != "" && !fields.Assignee.Set && status != crumb.InProgress && status != crumb.Closed {
		fields.Assignee = event.To(n.Assignee)
	}
	if waitedFor(status) > waitedFor(n.Status) {
		e.proposal.Reopen(n)
	}
	if n.Status.Finished() && status != crumb.Closed && !fields.CloseReason.Set {
		fields.CloseReason = event.Clear[string]()
	}
	// The try that closed it counted too, and the new round would start out stuck.
	if n.Status.Finished() && !status.Finished() && n.MaxAttempts > 0 && n.Attempts > 0 && !fields.Attempts.Set {
		fields.Attempts = event.To(0)
	}
	if n.Status == crumb.Closed && status == crumb.Open && n.AssignedByClaim() && !fields.Assignee.Set {
		fields.Assignee = event.Clear[string]()
	}
	return changeStatus(n, fields, status)
}

// waitedFor ranks the statuses by how much others may have to wait for an issue that has one.
func waitedFor(status crumb.Status) int {
	switch status {
	case crumb.Tombstone, crumb.Closed:
		return 0
	case crumb.Pinned:
		return 1
	default:
		return 2
	}
}

func closedCannotBe(n *index.Node, status crumb.Status) error {
	return crumb.Errorf(crumb.Refused, "cannot make %s %s: it is closed", n.ID, status).WithHint("if it is not done after all, first run: cr reopen %s", n.ID)
}
