// Package bd stands in for beads' bd: it takes bd's command line, calls the
// client, and answers with bd's defaults and JSON. Text for people is cr's.
//
// A command is a struct of its flags with a run method, and a row in commands.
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

// Shim is one run of bd, inside a run of cr.
type Shim struct {
	*cmdline.Globals
	Out *render.Printer
	// Answer returns err if there is one. If not, it prints value as JSON if that was asked for, and else calls draw.
	Answer func(value any, err error, draw func()) error
	Client func() *client.Client
	Gates  func(cmdline.GateFlags) client.Gates
	// Cr runs a command line of cr's, which may also have the flags of the structs in more.
	Cr func(ctx context.Context, args []string, more ...any) error

	// line is bd's command line, with the command's own name first.
	line []string
}

// runner is a command with its arguments parsed into it.
type runner interface {
	run(ctx context.Context, s *Shim) error
}

// ignored are the flags that are about bd's database or its checks, and mean nothing here.
type ignored struct {
	Quiet                                                bool `short:"q" hidden:""`
	NoAutoFlush, NoAutoImport, NoDB, AllowStale, Sandbox bool `hidden:""`
}

// ignoredBy returns the flags that a command passes by. Only close and update heed --force:
// elsewhere bd wants it as a confirmation, which is no reason to overrule an issue's holder.
func ignoredBy(command string) []any {
	if command == "close" || command == "update" {
		return []any{new(ignored)}
	}
	return []any{new(ignored), new(struct {
		Force bool `hidden:""`
	})}
}

func commands() cmdline.Table[runner] {
	table := cmdline.Table[runner]{
		row[readyCmd]("ready"),
		row[listCmd]("list"),
		row[showCmd]("show"),
		row[blockedCmd]("blocked"),
		row[childrenCmd]("children"),
		row[searchCmd]("search"),
		row[statsCmd]("stats", "status"),
		row[createCmd]("create", "new"),
		row[updateCmd]("update"),
		row[labelCmd]("label"),
		row[closeCmd]("close"),
		row[reopenCmd]("reopen"),
		row[deleteCmd]("delete"),
		row[epicCloseEligibleCmd]("epic close-eligible"),
		row[commentAddCmd]("comments add", "comment add"),
		row[commentsCmd]("comments", "comments list", "comments show", "comment list"),
		row[importCmd]("import"),
	}
	// A row without a struct is a command of cr's, with cr's flags and output.
	for _, name := range []string{
		"dep add", "dep remove", "dep rm", "dep list", "dep tree", "graph", "export",
		"init", "sync", "doctor", "prime", "where", "daemon start", "daemon stop", "daemon status",
	} {
		table = append(table, cmdline.Command[runner]{Name: name})
	}
	return table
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
	cmd, rest := table.Find(words, flags)
	switch {
	case len(words) == 0 && slices.Contains(flags, "--version") || slices.Equal(words, []string{"version"}):
		s.Out.Line("bd version 0.49.6 (Crumbs %s)", build.Version())
		return nil
	case len(words) == 0:
		return s.Cr(ctx, []string{"--help"})
	case cmd == nil:
		return noCounterpart(strings.Join(words, " "))
	case cmd.Name == "export":
		rest = slices.Insert(rest, 0, "--format=beads")
	}
	s.line = append(strings.Fields(cmd.Name), rest...)
	if cmd.New == nil {
		return s.leaveToCr(ctx)
	}
	command, err := cmd.Parse("bd", rest, s.Globals, ignoredBy(cmd.Name)...)
	if command == nil {
		return err
	}
	// It comes with the params, and would leave zeros in the other keys of bd's JSON.
	if p, ok := command.(interface{ Trim() *rpc.Projection }); ok && p.Trim().Fields != nil {
		return noCounterpart(cmd.Name + " --fields")
	}
	return command.run(ctx, s)
}

func noCounterpart(name string) error {
	return crumb.Errorf(crumb.Invalid, "bd %s has no counterpart in Crumbs, which stands in for bd here", name).
		WithHint("see what it has with: cr --help")
}

// leaveToCr has cr run the same command line.
func (s *Shim) leaveToCr(ctx context.Context) error {
	return s.Cr(ctx, s.line, ignoredBy(s.line[0])...)
}

// reshape runs a command that differs from cr's only in the shape of its JSON.
func reshape[P, R, J any](ctx context.Context, s *Shim, method rpc.Method[P, R], params *P, shape func(R) J) error {
	if !s.JSON {
		return s.leaveToCr(ctx)
	}
	result, err := method.Call(ctx, s.Client(), params)
	return s.Answer(shape(result), err, nil)
}
