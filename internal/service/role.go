package service

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Permit implements rpc.API. It is the one place that says what each role may do.
func (*Service) Permit(ctx context.Context, op *rpc.Op, params any) error {
	var denied string
	switch role := rpc.RoleOf(ctx); role {
	case rpc.UserRole:
	case rpc.AgentRole, rpc.BrowserRole:
		denied = forUsersOnly(params)
		if op == rpc.Retry.Op && role == rpc.AgentRole {
			denied = "start a stuck issue's counts afresh"
		} else if op == rpc.Undo.Op && role == rpc.AgentRole {
			denied = "take back a write"
		}
	case rpc.WorkerRole:
		return permitWorker(op, params)
	case rpc.ReaderRole:
		if op.Changes(params) {
			denied = "change anything"
		}
	default:
		return crumb.OneOf("role", role, []rpc.Role{rpc.AgentRole, rpc.WorkerRole, rpc.BrowserRole, rpc.ReaderRole})
	}
	if denied == "" {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "in the %s role, %s cannot %s", rpc.RoleOf(ctx), op.Name, denied).WithHint("ask the user to do that with cr")
}

// permitWorker lets an agent inside a run add to the plan, and leaves all that ends or steers work to the run.
func permitWorker(op *rpc.Op, params any) error {
	denied := "use " + op.Name
	switch p := params.(type) {
	case *rpc.CommentParams, *rpc.RememberParams:
		denied = ""
	case *rpc.DepAddParams:
		denied = ""
		if crumb.NormalDepType(p.Type) == crumb.ParentChild {
			denied = "give an issue a parent"
		}
	case *rpc.CreateParams:
		denied = touchesGate(&p.Content)
	}
	if denied == "" || !op.Changes(params) {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "an agent inside cr run cannot %s", denied).WithHint("do your phase and exit: the run commits, lands and closes the issue")
}

// forUsersOnly names what a call would do that takes a person at a shell, or returns "".
func forUsersOnly(params any) string {
	switch p := params.(type) {
	case *rpc.CreateParams:
		return touchesGate(&p.Content)
	case *rpc.UpdateParams:
		return cmp.Or(touchesGate(&p.Content), overrides(p.Override != rpc.Override{}))
	case *rpc.CloseParams:
		if p.Outcomes != nil {
			return "report the outcome of a gate"
		}
		return overrides(p.Override != rpc.Override{} || p.Dropped || p.DuplicateOf != "")
	case *rpc.ReleaseParams:
		return overrides(p.Force)
	case *rpc.UndoParams:
		return overrides(p.Force)
	case *rpc.IssuesParams:
		return overrides(p.Force)
	case *rpc.EraseParams:
		return "take text out of the logs"
	}
	return ""
}

func touchesGate(c *rpc.Content) string {
	if c.Verify != nil || c.Attempts != nil || c.MaxAttempts != nil {
		return "set, change or reset a gate"
	}
	return ""
}

func overrides(asked bool) string {
	if asked {
		return "set its checks aside"
	}
	return ""
}
