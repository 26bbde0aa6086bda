package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// follow returns a context for a call, and what to pass its error to once its result is printed.
// That tells a person what a write changed, and how to take it back.
func (a *app) follow(ctx context.Context, op *rpc.Op, params any) (_ context.Context, tell func(error) error) {
	rehearsal, ok := params.(interface{ IsDryRun() bool })
	a.out.DryRun = ok && rehearsal.IsDryRun()
	edits := slices.Contains([]*rpc.Op{rpc.Update.Op, rpc.LabelAdd.Op, rpc.LabelRemove.Op, rpc.Defer.Op, rpc.Rename.Op}, op)
	sweeping := slices.Contains([]*rpc.Op{rpc.Close.Op, rpc.Delete.Op, rpc.Reopen.Op, rpc.Retry.Op, rpc.Release.Op, rpc.DepRemove.Op, rpc.Forget.Op}, op)
	var (
		entry *crumb.LogEntry
		// later are the warnings, which on a terminal read better after what they are about.
		later []crumb.Warning
	)
	if a.out.Terminal && !a.JSON && !a.asBD && (edits || sweeping) {
		ctx = rpc.OnWarning(rpc.OnWrite(ctx, func(e crumb.LogEntry) { entry = &e }), func(w crumb.Warning) { later = append(later, w) })
	}
	return ctx, func(err error) error {
		if entry != nil && edits {
			a.out.Edits(entry)
		}
		if err == nil && a.out.DryRun {
			later = append(later, crumb.Warning{Message: "that was a dry run, and nothing was changed"})
		} else if entry != nil && !slices.ContainsFunc(later, func(w crumb.Warning) bool { return strings.HasSuffix(w.Hint, entry.Op) }) {
			a.out.Note("Take it back with: cr undo %s", entry.Op)
		}
		for _, w := range later {
			_ = a.out.Flush() // Main reports the error
			a.warn(w)
		}
		return err
	}
}
