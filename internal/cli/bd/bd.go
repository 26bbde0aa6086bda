// Package bd stands in for beads' bd 0.49.6: it takes bd's command line, calls the
// client, and answers with bd's defaults and JSON. Text for people is cr's.
//
// A command does what bd's does, or is refused. So its flags are a struct of its own, with a run
// method and a row in commands, and a flag that cr gains does not appear here with cr's meaning.
package bd

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const version = "0.49.6"

// Shim is one run of bd, inside a run of cr.
type Shim struct {
	*cmdline.Globals
	Out *render.Printer
	// Answer returns err if there is one. If not, it prints value as JSON if that was asked for, and else calls draw.
	Answer func(value any, err error, draw func()) error
	Client func() *client.Client
	Gates  func(cmdline.GateFlags) client.Gates
	// Cr runs a command line of cr's.
	Cr func(ctx context.Context, args []string) error

	// name is that of the command that runs.
	name string
}

// runner is a command with its arguments parsed into it.
type runner interface {
	run(ctx context.Context, s *Shim) error
}

// ignored are the flags that are about bd's database or its chatter, and mean nothing here.
type ignored struct {
	Quiet                                                bool `short:"q" hidden:""`
	Verbose                                              bool `short:"v" hidden:""`
	NoAutoFlush, NoAutoImport, NoDB, AllowStale, Sandbox bool `hidden:""`
}

func commands() cmdline.Table[runner] {
	return cmdline.Table[runner]{
		row[readyCmd]("ready"),
		row[listCmd]("list"),
		row[childrenCmd]("children"),
		row[searchCmd]("search"),
		row[countCmd]("count"),
		row[showCmd]("show"),
		row[blockedCmd]("blocked"),
		row[statsCmd]("stats", "status"),
		row[createCmd]("create", "new"),
		row[quickCmd]("q"),
		row[updateCmd]("update"),
		row[closeCmd]("close"),
		row[reopenCmd]("reopen"),
		row[deferCmd]("defer"),
		row[undeferCmd]("undefer"),
		row[deleteCmd]("delete"),
		row[labelCmd]("label add"),
		row[labelCmd]("label remove"),
		row[labelListCmd]("label list"),
		row[labelListAllCmd]("label list-all"),
		row[depAddCmd]("dep add"),
		row[depRemoveCmd]("dep remove", "dep rm"),
		row[depListCmd]("dep list"),
		row[depTreeCmd]("dep tree"),
		row[epicStatusCmd]("epic status"),
		row[epicCloseEligibleCmd]("epic close-eligible"),
		row[commentAddCmd]("comments add", "comment", "comment add"),
		row[commentsCmd]("comments", "comments list", "comments show", "comment list"),
		row[initCmd]("init"),
		row[importCmd]("import"),
		row[exportCmd]("export"),
		row[syncCmd]("sync"),
		row[graphCmd]("graph"),
		row[doctorCmd]("doctor"),
		row[textCmd]("prime"),
		row[textCmd]("where"),
		row[textCmd]("daemon start"),
		row[textCmd]("daemon stop"),
		row[textCmd]("daemon status"),
		row[versionCmd]("version"),
	}
}

func row[T any, P interface {
	*T
	runner
}](name string, aliases ...string) cmdline.Command[runner] {
	return cmdline.Command[runner]{Name: name, Aliases: aliases, New: func() runner { return P(new(T)) }}
}

// Run runs a command line of bd's.
func (s *Shim) Run(ctx context.Context, args []string) error {
	s.Actor = cmp.Or(s.Actor, os.Getenv("BD_ACTOR"), os.Getenv("BEADS_ACTOR"))
	table := commands()
	words, flags := table.Split(args)
	if len(words) > 0 && words[0] == "help" {
		words, flags = table.Split(slices.Concat(words[1:], flags, []string{"--help"}))
	} else if len(words) == 0 && slices.Contains(flags, "--version") {
		words, flags = []string{"version"}, nil
	}
	cmd, rest := table.Find(words, flags)
	switch {
	case len(words) == 0 || cmd == nil && len(words) == 1 && table.IsGroup(words[0]):
		s.Out.Line("Crumbs stands in for bd %s here. Each of these commands takes --help:", version)
		for _, c := range table {
			s.Out.Line("  bd %s", c.Name)
		}
		return nil
	case cmd == nil:
		s.JSON = s.JSON || slices.Contains(cmdline.Flags(flags), "--json")
		return noCounterpart(strings.Join(words, " "))
	}
	s.name = cmd.Name
	command, err := cmd.Parse("bd", rest, s.Globals, new(ignored))
	if command == nil {
		return err
	}
	s.JSON = s.JSON || isSet("BD_JSON") && !slices.Contains(cmdline.Flags(flags), "--json=false")
	if err := cmp.Or(s.checkProject(), s.checkReadOnly()); err != nil {
		return err
	}
	// A command makes several calls, and each says the same about the store.
	return command.run(rpc.WarnOnce(ctx), s)
}

func noCounterpart(name string) error {
	return crumb.Errorf(crumb.Invalid, "bd %s has no counterpart in Crumbs, which stands in for bd here", name).
		WithHint("see what does with: bd --help")
}

type versionCmd struct{}

func (*versionCmd) run(_ context.Context, s *Shim) error {
	v := struct {
		Version string `json:"version"`
		Build   string `json:"build"`
	}{version, "Crumbs " + build.Version()}
	return s.Answer(v, nil, func() { s.Out.Line("bd version %s (%s)", v.Version, v.Build) })
}
