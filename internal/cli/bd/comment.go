package bd

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type commentAddCmd struct {
	rpc.IssueParams
	Text string `arg:"" optional:"" help:"The comment, or - for standard input."`
	File string `short:"f" placeholder:"FILE" missing:"takes the file that holds the comment" help:"Read the comment from FILE."`
}

func (c *commentAddCmd) run(ctx context.Context, s *Shim) (err error) {
	switch {
	case c.File != "" && c.Text != "":
		err = crumb.Errorf(crumb.Invalid, "give the comment or --file, not both")
	case c.File != "":
		c.Text, err = cmdline.ReadText(c.File)
	case c.Text == "-":
		c.Text, err = cmdline.ReadText("-")
	}
	if err != nil {
		return err
	}
	comment, err := rpc.CommentAdd.Call(ctx, s.Client(), &rpc.CommentParams{IssueParams: c.IssueParams, Text: c.Text})
	return s.Answer(beads.Comment{IssueID: c.ID, Comment: comment}, err, func() { s.Out.Done("Commented on", c.ID) })
}

type commentsCmd struct{ rpc.IssueParams }

// run keeps the lines of each comment apart: Line Cook reads its reviews from this text.
func (c *commentsCmd) run(ctx context.Context, s *Shim) error {
	comments, err := rpc.CommentList.Call(ctx, s.Client(), &c.IssueParams)
	return s.Answer(commentsOf(c.ID, comments), err, func() {
		if len(comments) == 0 {
			s.Out.Line("No comments on %s", c.ID)
		}
		for _, comment := range comments {
			s.Out.Line("[%s] at %s", comment.Author, comment.CreatedAt.Format("2006-01-02 15:04"))
			s.Out.Text("  " + strings.ReplaceAll(comment.Text, "\n", "\n  ") + "\n\n")
		}
	})
}
