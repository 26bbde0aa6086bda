package cli

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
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
	if !ws.HasStore() {
		return crumb.Errorf(crumb.NoProject, "this project's issues are in .beads, and it has no store of its own").WithHint("make one with: cr import-beads")
	}
	// Once the caller has appended to a log, a fresh clone would no longer look like one.
	a.seed(ctx)
	// And after a git clean, the folder must be there again.
	st := store.Open(ws, time.Now)
	defer st.Close()
	if err := st.Gather(ctx); err != nil {
		return err
	}
	return a.print(struct {
		Store string `json:"store"`
	}{ws.Dir()}, func() { a.out.Line("%s", ws.Dir()) })
}
