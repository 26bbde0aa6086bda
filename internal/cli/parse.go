package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// execute runs the command that args name.
func (a *app) execute(ctx context.Context, args []string) error {
	if len(args) > 0 && args[0] == completeWord {
		return (&completeCmd{words: args[1:]}).run(ctx, a)
	}
	words, rest := commands().Split(args)
	if len(words) > 0 && words[0] == "help" {
		words, rest = commands().Split(append(append(words[1:], rest...), "--help"))
	}
	cmd, rest := commands().Find(words, rest)
	if len(words) == 1 && words[0] == "comment" { // which is a group before it is comment add
		cmd = nil
	} else if len(words) == 0 && !slices.ContainsFunc(args, func(arg string) bool { return slices.Contains([]string{"--help", "-h", "--version", "--json"}, arg) }) {
		cmd, rest = new(row[overviewCmd]("", "", "")), args
	}
	if cmd == nil && slices.Equal(words, []string{"issue"}) { // as in gh issue list
		at := slices.Index(args, "issue")
		words = args[at:min(at+2, len(args))]
	}
	if cmd == nil {
		return a.withoutCommand(words, cmdline.Flags(args))
	}
	a.command = cmd.Name
	command, err := cmd.Parse("cr", rest, &a.Globals)
	if command == nil {
		return err
	}
	return command.run(ctx, a)
}

func unknownCommand(words []string) error {
	name := strings.Join(words, " ")
	err := crumb.Errorf(crumb.Invalid, "there is no command %q", name).WithHint("list the commands with: cr --help")
	if len(words) == 2 && commands().IsGroup(words[0]) {
		err.Hint = "list the choices with: cr " + words[0] + " --help"
	}
	if ours := ourWord(words); ours != "" {
		return err.WithHint("here that is: cr %s", ours)
	}
	best := min(3, 1+len(name)/3) // two edits turn most short words into any other
	for _, c := range commands() {
		if distance := levenshtein.ComputeDistance(name, c.Name); distance < best {
			best, err.Hint = distance, "did you mean: cr "+c.Name
		}
	}
	return err
}

// withoutCommand deals with arguments that name no command: a request for help or the version, or a mistake.
func (a *app) withoutCommand(words, flags []string) error {
	a.JSON = slices.Contains(flags, "--json")
	wantsHelp := slices.ContainsFunc(flags, func(flag string) bool { return flag == "--help" || flag == "-h" || flag == "help" })
	switch {
	case len(words) == 0 && slices.Contains(flags, "--version"):
		return a.version()
	case len(words) == 0 && wantsHelp:
		a.page()
		a.out.Text(usage(""))
		return nil
	case len(words) == 0:
		return crumb.Errorf(crumb.Invalid, "no command was given").WithHint("list the commands with: cr --help")
	case len(words) == 1 && commands().IsGroup(words[0]) && wantsHelp:
		a.out.Text(usage(words[0] + " "))
		return nil
	case len(words) == 1 && commands().IsGroup(words[0]):
		return crumb.Errorf(crumb.Invalid, "%s needs a second word", words[0]).WithHint("list the choices with: cr %s --help", words[0])
	}
	return unknownCommand(words)
}

type versionCmd struct{}

func (versionCmd) run(_ context.Context, a *app) error { return a.version() }

func (a *app) version() error {
	return a.print(rpc.VersionResult{Version: build.Version()}, func() { a.out.Line("cr %s", build.Version()) })
}
