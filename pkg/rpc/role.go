package rpc

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/request"
)

// Role is what kind of caller makes a call. The service decides what each may do.
// A caller names its own, so a role guards against mistakes, not against liars.
type Role string

// The roles.
const (
	// UserRole, the default, may do anything.
	UserRole Role = ""
	// AgentRole is a model, whose input nobody has reviewed.
	AgentRole Role = "agent"
	// WorkerRole is an agent inside cr run, which does the claiming and the closing for it.
	WorkerRole Role = "worker"
	// BrowserRole is a person on a web page.
	BrowserRole Role = "browser"
	// ReaderRole changes nothing.
	ReaderRole Role = "reader"
)

// As returns a context under which calls are made in a role.
func As(ctx context.Context, role Role) context.Context { return request.With(ctx, role) }

// RoleOf returns the role that calls under ctx are made in.
func RoleOf(ctx context.Context) Role { return request.Value[Role](ctx) }
