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
	case rpc.ReaderRole:
		if op.Changes(params) {
			denied = "change anything"
		}
	default:
		return crumb.OneOf("role", role, []rpc.Role{rpc.AgentRole, rpc.BrowserRole, rpc.ReaderRole})
	}
	if denied == "" {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "in the %s role, %s cannot %s", rpc.RoleOf(ctx), op.Name, denied).WithHint("ask the user to do that with cr")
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
	case *rpc.IssuesParams:
		return overrides(p.Force)
	case *rpc.RetryParams:
		return "start a stuck issue's counts afresh"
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
