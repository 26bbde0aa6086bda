package client

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/request"
)

// progress is told each step. It is nil if nobody is looking.
type progress func(step string)

// OnProgress returns a context under which syncs and imports name each step to show, and "" when it is over.
func OnProgress(ctx context.Context, show func(step string)) context.Context {
	return request.With(ctx, progress(show))
}

func say(ctx context.Context, step string) {
	if show := request.Value[progress](ctx); show != nil {
		show(step)
	}
}
