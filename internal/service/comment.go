package service

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// CommentList implements rpc.API.
func (s *Service) CommentList(ctx context.Context, p *rpc.IssueParams) ([]crumb.Comment, error) {
	return readIssue(ctx, s, p.ID, func(n *index.Node) ([]crumb.Comment, error) { return present.Comments(n), nil })
}

// CommentAdd implements rpc.API.
func (s *Service) CommentAdd(ctx context.Context, p *rpc.CommentParams) (crumb.Comment, error) {
	if strings.TrimSpace(p.Text) == "" {
		return crumb.Comment{}, crumb.Errorf(crumb.Invalid, "the comment is empty")
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		n, err := findOwn(tx, p.ID)
		if err != nil {
			return err
		}
		addComment(tx, n, p.Text)
		// Or an agent inside a run could approve its own work.
		if record := beads.PhaseOf(n.Ref(), p.Text); record != nil && rpc.RoleOf(ctx) != rpc.WorkerRole {
			addPhase(tx, n, record)
		}
		return nil
	}, func(o *store.Outcome) (crumb.Comment, error) { return present.Comment(o.Written[0].Line), nil })
}

func addComment(tx *store.Tx, n *index.Node, text string) {
	comment := event.NewIssueEvent(event.Comment, n.Ref())
	comment.Text = text
	tx.Add(n.UID, comment)
}
