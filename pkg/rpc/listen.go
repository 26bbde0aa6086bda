package rpc

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type warningsKey struct{}

// OnWarning returns a context under which calls pass their warnings to handle.
func OnWarning(ctx context.Context, handle func(crumb.Warning)) context.Context {
	return context.WithValue(ctx, warningsKey{}, handle)
}

// Warn passes warnings to whoever made the call.
func Warn(ctx context.Context, warnings ...crumb.Warning) {
	for _, warning := range warnings {
		if handle, ok := ctx.Value(warningsKey{}).(func(crumb.Warning)); ok {
			handle(warning)
		}
	}
}

// WarnOnce returns a context under which each warning is passed on only the first time.
func WarnOnce(ctx context.Context) context.Context {
	said := map[crumb.Warning]bool{}
	return OnWarning(ctx, func(w crumb.Warning) {
		if !said[w] {
			said[w] = true
			Warn(ctx, w)
		}
	})
}

// Logger is told what a write changed.
type Logger func(crumb.LogEntry)

// OnWrite returns a context under which each call that changes something passes its entry in the log to handle.
func OnWrite(ctx context.Context, handle Logger) context.Context { return request.With(ctx, handle) }

// LoggerOf returns what OnWrite was given, or nil.
func LoggerOf(ctx context.Context) Logger { return request.Value[Logger](ctx) }
