package cli

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client"
)

type initCmd struct{ client.InitOptions }

func (c *initCmd) run(ctx context.Context, a *app) error {
	result, err := a.client().Init(a.showProgress(ctx), c.InitOptions)
	err = a.answer(result, err, func() {
		switch {
		case result.Imported != nil:
			a.drawImport(result.Imported)
		case result.Created:
			a.out.Done("Started a tracker in", result.Store)
			a.out.Note(`Ids will look like %s-k3v9. Next: cr create "My first task"`, result.Prefix)
		default:
			a.out.Done("Already set up in", result.Store)
		}
	})
	return cmp.Or(err, incomplete(result.Imported))
}
