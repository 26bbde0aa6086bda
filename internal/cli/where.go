package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/service"
)

func sharingCommands() []command {
	return section("Share",
		row[syncCmd]("sync", "Exchange events with the other clones, over the sync branch.", "cr sync\ncr sync --status"),
		row[whereCmd]("where", "Print the store's folder.", `echo "$record" >> "$(cr where)/phases.jsonl"`),
	)
}

type whereCmd struct{}

func (*whereCmd) run(ctx context.Context, a *app) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	// Once the caller has appended to a log, a fresh clone would no longer look like one.
	a.seed(ctx)
	st := service.OpenStore(ws)
	defer st.Close()
	where, err := service.New(st).Where(ctx, nil)
	if err != nil {
		return err
	}
	return a.print(where, func() { a.out.Line("%s", where.Store) })
}
