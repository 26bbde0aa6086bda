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
	Text   string `arg:"" optional:"" help:"The comment."`
	File   string `short:"f" placeholder:"FILE" missing:"takes the file that holds the comment" help:"Read the comment from FILE, or from standard input for -."`
	Author string `short:"a" placeholder:"NAME" help:"Sign it with this name."`
}

func (c *commentAddCmd) run(ctx context.Context, s *Shim) (err error) {
	switch {
	case c.File != "" && c.Text != "":
		err = crumb.Errorf(crumb.Invalid, "give the comment or --file, not both")
	case c.File != "":
		c.Text, err = cmdline.ReadWhole(c.File)
	case c.Text == "-":
		err = crumb.Errorf(crumb.Invalid, "bd would take the dash for the whole comment").WithHint("to read standard input, write: -f -")
	}
	if err != nil {
		return err
	}
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	comment, err := rpc.CommentAdd.Call(ctx, s.Client(), &rpc.CommentParams{IssueParams: rpc.IssueParams{ID: d.ID}, Text: c.Text, Write: rpc.Write{Actor: c.Author}})
	return s.Answer(beads.Comment{IssueID: d.ID, Comment: comment}, err, func() { s.Out.Done("Commented on", d.ID) })
}

type commentsCmd struct{ rpc.IssueParams }

// run keeps the lines of each comment apart: Line Cook reads its reviews from this text.
func (c *commentsCmd) run(ctx context.Context, s *Shim) error {
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	return s.Answer(commentsOf(d.ID, d.Comments), nil, func() {
		if len(d.Comments) == 0 {
			s.Out.Line("No comments on %s", d.ID)
		}
		for _, comment := range d.Comments {
			s.Out.Line("[%s] at %s", comment.Author, comment.CreatedAt.Format("2006-01-02 15:04"))
			s.Out.Text("  " + strings.ReplaceAll(strings.TrimRight(comment.Text, "\n"), "\n", "\n  ") + "\n\n")
		}
	})
}

func commentsOf(id string, comments []crumb.Comment) []beads.Comment {
	out := make([]beads.Comment, len(comments))
	for i, c := range comments {
		out[i] = beads.Comment{IssueID: id, Comment: c}
	}
	return out
}
