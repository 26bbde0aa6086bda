package bd

import (
	"cmp"
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type searchCmd struct {
	Words []string `arg:"" optional:"" help:"Text to find, as one phrase, in an id, a title or a description."`
	Query string   `placeholder:"TEXT" help:"The same, as a flag."`
	Limit int      `short:"n" default:"50" help:"Return at most this many; 0 means all."`
	filters
	sorting
}

func (c *searchCmd) run(ctx context.Context, s *Shim) error {
	phrase, q := cmp.Or(strings.Join(c.Words, " "), c.Query), c.query()
	q.need("title")
	q.keep(true, "description", func(v *crumb.View) bool {
		return holds(v.ID, phrase) || holds(v.Title, phrase) || holds(v.Description, phrase)
	})
	views, err := rpc.Search.Call(ctx, s.Client(), &rpc.SearchParams{Words: strings.Fields(phrase), Filter: q.Filter})
	if err != nil {
		return err
	}
	return c.answer(ctx, s, q.sift(views), c.Limit)
}
