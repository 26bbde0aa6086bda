package cli

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func migrationCommands() []command {
	return section("Move in and out", slices.Concat(
		[]command{row[importBeadsCmd]("import-beads", "Copy in the issues of a beads project, or what has changed in them.", "cr import-beads --dry-run")},
		foreignCommands(),
		[]command{row[exportCmd]("export", rpc.Export.Summary, "cr export --format beads > issues.jsonl")},
	)...)
}

type exportCmd struct{ rpc.ExportParams }

func (c *exportCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.Export, &c.ExportParams, nil, func(records []codec.Raw) {
		for _, record := range records {
			a.out.JSON(rpc.JSON{record})
		}
	})
}
