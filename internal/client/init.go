package client

import (
	"context"
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// InitOptions shape a new tracker, and must agree with one that exists.
type InitOptions struct {
	Prefix string `short:"p" help:"What new ids start with; the default is the folder's name."`
	InTree bool   `help:"Commit the logs beside the code, in place of a sync branch."`
}

// InitResult is the tracker that Init started or found.
type InitResult struct {
	Store   string            `json:"store"`
	Prefix  string            `json:"prefix"`
	Storage workspace.Storage `json:"storage"`
	Created bool              `json:"created"`
	// Imported is null unless this is a beads project.
	Imported *merge.Report `json:"imported"`
}

// Init starts a tracker. It imports the project's beads, if it has any, so that an empty store never hides them.
func (c *Client) Init(ctx context.Context, options InitOptions) (result InitResult, err error) {
	ws, err := c.find(workspace.FindOrNew)
	if err != nil {
		return result, err
	}
	created := !ws.HasStore()
	warnOf(ctx, c.Seed(ctx)) // once it has empty logs, a fresh clone would no longer look like one
	config, err := options.config(ws)
	if err != nil {
		return result, err
	}
	result = InitResult{ws.Dir(), config.Prefix, config.Storage, created, nil}
	// Beads that cannot be read are a reason to stop only if a new store would hide them.
	if _, err := beads.Locate(ws.Root); err == nil || !crumb.IsKind(err, crumb.NoProject) && !ws.HasStore() {
		own, err := c.readBeads(ctx, ImportOptions{})
		if err != nil {
			return result, err
		}
		wanted := config
		if options.Prefix == "" {
			wanted.Prefix = ""
		}
		result.Imported, err = c.merge(ctx, own, merge.Options{Config: wanted})
		if err != nil {
			return result, err
		}
		result.Prefix = result.Imported.Prefix
	}
	return result, ws.Create(config)
}

func (o InitOptions) config(ws *workspace.Workspace) (workspace.Config, error) {
	stored, err := ws.LoadConfig()
	wanted := stored
	if o.Prefix != "" && err == nil {
		wanted.Prefix = strings.TrimSuffix(o.Prefix, "-")
		err = workspace.CheckID("prefix", wanted.Prefix)
	}
	if o.InTree {
		wanted.Storage = workspace.InTree
	}
	_, missing := os.Stat(ws.ConfigPath())
	if err == nil && (missing == nil || ws.ConfigLeftOut()) && (wanted.Prefix != stored.Prefix || wanted.Storage != stored.Storage) {
		err = crumb.Errorf(crumb.Refused, "this tracker already has the prefix %s and the storage %s", stored.Prefix, stored.Storage).
			WithHint("to change them, edit %s", ws.ConfigPath())
	}
	return wanted, err
}
