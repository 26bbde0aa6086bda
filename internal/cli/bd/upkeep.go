package bd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// These commands are about the store, not its issues. cr runs them, and the reports are its own.

type initCmd struct {
	Prefix                     string `short:"p" help:"What new ids start with; the default is the folder's name."`
	SkipHooks, SkipMergeDriver bool   `hidden:""`
}

func (c *initCmd) run(ctx context.Context, s *Shim) error {
	return s.Cr(ctx, []string{"init", "--prefix=" + strings.TrimRight(c.Prefix, "-")})
}

type importCmd struct {
	File   string `arg:"" optional:"" hidden:""`
	Input  string `short:"i" placeholder:"FILE" help:"A beads JSONL file; the default is standard input."`
	DryRun bool   `help:"Say what would be imported, and write nothing."`
	Latest bool   `help:"As for cr import-beads."`
	Force  bool   `hidden:""`
}

func (c *importCmd) run(ctx context.Context, s *Shim) error {
	switch {
	case c.File != "":
		// bd would pass over the file and read standard input.
		return crumb.Errorf(crumb.Invalid, "bd import takes its file with -i").WithHint("run: bd import -i %s", c.File)
	case c.Input == "" && term.IsTerminal(int(os.Stdin.Fd())):
		return crumb.Errorf(crumb.Invalid, "bd import reads standard input, which is a terminal").WithHint("name a file with: bd import -i FILE")
	}
	return s.Cr(ctx, []string{"import-beads", fmt.Sprint("--dry-run=", c.DryRun), fmt.Sprint("--latest=", c.Latest), "--", cmp.Or(c.Input, "-")})
}

type exportCmd struct {
	Output string `short:"o" placeholder:"FILE" help:"The file to replace; the default is standard output."`
	Format string `short:"f" enum:"jsonl" default:"jsonl" hidden:""`
	Force  bool   `hidden:""`
}

func (c *exportCmd) run(ctx context.Context, s *Shim) error {
	s.JSON = s.JSON && c.Output != "" // bd prints the same lines either way
	return s.Cr(ctx, []string{"export", "--format=beads", "--output=" + c.Output})
}

type syncCmd struct {
	Full, Force bool `hidden:""`
}

// run publishes no issues that bd would have kept to itself. Its sync only writes .beads, which bd init --stealth has git ignore.
func (*syncCmd) run(ctx context.Context, s *Shim) error {
	ws, err := s.Client().Workspace()
	if err != nil || gitsync.HasSynced(ws) || !workspace.Ignored(filepath.Join(ws.Root, workspace.BeadsName)) {
		return s.Cr(ctx, []string{"sync"})
	}
	rpc.Warn(ctx, crumb.Warning{Message: "nothing was sent: git ignores .beads, so these issues are taken to be private", Hint: "a person can choose to share them, by a first cr sync"})
	return s.Answer(struct {
		Mode string `json:"mode"`
	}{"private"}, nil, func() {})
}

// textCmd is a command whose JSON in cr is nothing like bd's.
type textCmd struct{}

func (*textCmd) run(ctx context.Context, s *Shim) error { return s.crText(ctx) }

func (s *Shim) crText(ctx context.Context, args ...string) error {
	if s.JSON {
		return noCounterpart(s.name + " --json")
	}
	return s.Cr(ctx, append(strings.Fields(s.name), args...))
}

type doctorCmd struct {
	Fix bool `help:"As for cr doctor."`
}

func (c *doctorCmd) run(ctx context.Context, s *Shim) error {
	return s.crText(ctx, fmt.Sprint("--fix=", c.Fix))
}

type graphCmd struct {
	ID  string `arg:"" optional:"" help:"The issue to draw."`
	All bool   `help:"Draw all unfinished issues."`
}

func (c *graphCmd) run(ctx context.Context, s *Shim) error {
	if c.All {
		return s.crText(ctx)
	}
	d, err := s.find(ctx, c.ID)
	if err != nil {
		return err
	}
	return s.crText(ctx, "--", d.ID)
}
