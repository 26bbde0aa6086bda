package cli

import (
	"context"
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type initCmd struct {
	Prefix string `short:"p" help:"What new ids start with; the default is the folder's name."`
	InTree bool   `help:"Commit the logs beside the code, in place of a sync branch."`
}

type initResult struct {
	Store   string            `json:"store"`
	Prefix  string            `json:"prefix"`
	Storage workspace.Storage `json:"storage"`
	Created bool              `json:"created"`
	// Imported is null unless this is a beads project.
	Imported *merge.Report `json:"imported"`
}

func (c *initCmd) run(ctx context.Context, a *app) (err error) {
	if a.ws, err = workspace.FindOrNew(a.Dir); err != nil {
		return err
	}
	existed := a.ws.HasStore()
	a.seed(ctx) // once it has empty logs, a fresh clone would no longer look like one
	config, err := c.config(a.ws)
	if err != nil {
		return err
	}
	imported, err := c.importBeads(ctx, a, config)
	if err == nil {
		err = a.ws.Create(config)
	}
	if err != nil {
		return err
	}
	if imported != nil {
		config.Prefix = imported.Prefix
	}
	return a.print(initResult{a.ws.Dir(), config.Prefix, config.Storage, !existed, imported}, func() {
		if imported != nil {
			a.drawImport(imported)
			return
		}
		if existed {
			a.out.Done("Already set up in", a.ws.Dir())
			return
		}
		a.out.Done("Started a tracker in", a.ws.Dir())
		a.out.Note(`Ids will look like %s-k3v9. Next: cr create "My first task"`, config.Prefix)
	})
}

// importBeads imports the project's beads, if it has any, so that an empty store never hides them.
func (c *initCmd) importBeads(ctx context.Context, a *app, config workspace.Config) (*merge.Report, error) {
	if _, err := beads.Locate(a.ws.Root); crumb.IsKind(err, crumb.NoProject) || err != nil && a.ws.HasStore() {
		return nil, nil // there is nothing to import, and nothing that this would hide
	}
	if c.Prefix == "" {
		config.Prefix = ""
	}
	return a.importFrom(ctx, merge.Options{Config: config}, ownBeads)
}

// config is the store's config. The flags shape a new one, and must agree with one that exists.
func (c *initCmd) config(ws *workspace.Workspace) (workspace.Config, error) {
	stored, err := ws.LoadConfig()
	wanted := stored
	if c.Prefix != "" && err == nil {
		wanted.Prefix = strings.TrimSuffix(c.Prefix, "-")
		err = workspace.CheckID("prefix", wanted.Prefix)
	}
	if c.InTree {
		wanted.Storage = workspace.InTree
	}
	_, missing := os.Stat(ws.ConfigPath())
	if err == nil && (missing == nil || ws.ConfigLeftOut()) && (wanted.Prefix != stored.Prefix || wanted.Storage != stored.Storage) {
		err = crumb.Errorf(crumb.Refused, "this tracker already has the prefix %s and the storage %s", stored.Prefix, stored.Storage).
			WithHint("to change them, edit %s", ws.ConfigPath())
	}
	return wanted, err
}
