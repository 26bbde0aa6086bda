package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type exportCmd struct {
	rpc.ExportParams
	Output string `short:"o" placeholder:"FILE" help:"Replace FILE with the export once it is whole, in place of printing it. A beads file with changes that were not imported is refused."`
}

func (c *exportCmd) run(ctx context.Context, a *app) error {
	if c.Output == "" || c.Output == "-" {
		return call(ctx, a, rpc.Export, &c.ExportParams, nil, func(records []codec.Raw) {
			for _, record := range records {
				a.out.JSON(rpc.JSON{record})
			}
		})
	}
	result, err := a.client().ExportTo(ctx, c.Output, &c.ExportParams)
	return a.answer(result, err, func() { a.out.Done("Exported "+render.Count(result.Issues, "issue")+" to", c.Output) })
}
