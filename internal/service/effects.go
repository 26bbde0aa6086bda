package service

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// warnOfEffect tells of something that a write did and its caller may not have meant, and how to take it back.
func warnOfEffect(ctx context.Context, o *store.Outcome, effect string) {
	warning := crumb.Warning{Message: effect}
	if role := rpc.RoleOf(ctx); !o.DryRun && (role == rpc.UserRole || role == rpc.BrowserRole) {
		l := o.Written[0].Line
		warning.Hint = "take it back with: cr undo " + l.Op(new(l.Body()))
	}
	rpc.Warn(ctx, warning)
}

// warnOfReplaced names the texts and lists that an update has replaced or cleared.
func warnOfReplaced(ctx context.Context, o *store.Outcome, p *rpc.UpdateParams) {
	c := p.Content
	c.Type, c.Priority, c.Status, c.Parent, c.Assignee, c.DeferUntil, c.DueAt, c.DependsOn = nil, nil, nil, nil, nil, nil, nil, nil
	if len(o.Written) == 0 || reflect.ValueOf(c).IsZero() { // which spares most updates a replay
		return
	}
	var replaced, cleared, ids []string
	for _, issue := range entryOf(o).Issues {
		for _, edit := range issue.Changes {
			switch {
			case edit.Field == crumb.EditLabel && edit.New == "" && p.Label != nil && !slices.Contains(p.RemoveLabel, edit.Old):
				replaced = append(replaced, "labels")
			case !present.IsText(edit.Field) || edit.Old == "" || strings.HasPrefix(edit.New, edit.Old+"\n"):
				continue
			case edit.New == "":
				cleared = append(cleared, edit.Field)
			default:
				replaced = append(replaced, edit.Field)
			}
			ids = append(ids, issue.ID)
		}
	}
	var parts []string
	for i, fields := range [...][]string{replaced, cleared} {
		if len(fields) > 0 {
			parts = append(parts, fmt.Sprintf("%s the %s", [...]string{"replaces", "clears"}[i], strings.ReplaceAll(strings.Join(distinctNames(fields), ", "), "_", " ")))
		}
	}
	if len(parts) > 0 {
		warnOfEffect(ctx, o, "that "+strings.Join(parts, " and ")+" of "+someOf(slices.Compact(ids)))
	}
}
