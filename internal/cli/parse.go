package cli

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// parse returns the command that args name, or nil once it has printed help or the version.
//
// Start-up is cr's whole budget, and kong's cost grows with its grammar. So the
// command is picked here, and kong is given that one alone.
func (a *app) parse(args []string) (runner, error) {
	if len(args) > 0 && args[0] == completeWord {
		return &completeCmd{words: args[1:]}, nil
	}
	flags := args
	if end := slices.Index(args, "--"); end >= 0 {
		flags = args[:end]
	}
	a.JSON = slices.Contains(flags, "--json") // so that bad usage is reported in JSON too
	words, rest := splitCommand(args)
	if len(words) > 0 && words[0] == "help" {
		words, rest = splitCommand(append(append(words[1:], rest...), "--help"))
	}
	cmd, rest, err := lookup(words, rest)
	if cmd == nil {
		return nil, a.withoutCommand(words, flags, err)
	}
	run := cmd.new()
	helped := false
	parser, err := newParser(cmd, run, &a.globals, kong.Exit(func(int) { helped = true }))
	if err != nil {
		return nil, err
	}
	json := a.JSON
	if err = parseChecked(parser, rest); helped {
		return nil, nil
	} else if err != nil {
		a.JSON = json
		return nil, usageError(cmd, err)
	}
	return run, nil
}

func newParser(cmd *command, run runner, g *globals, options ...kong.Option) (*kong.Kong, error) {
	return kong.New(run, append(options, kong.Name("cr "+cmd.name), kong.Description(cmd.description()), kong.Embed(g),
		kong.WithHyphenPrefixedParameters(true), kong.TypeMapper(reflect.TypeFor[crumb.List](), kong.MapperFunc(decodeList)))...)
}

func usageError(cmd *command, err error) error {
	if strings.HasPrefix(err.Error(), "unknown flag - ") {
		return crumb.Errorf(crumb.Invalid, "an argument that starts with a dash was taken for a flag").WithHint("put -- before it")
	}
	if strings.HasPrefix(err.Error(), "unexpected argument") {
		return crumb.Errorf(crumb.Invalid, "%v", err).WithHint("put quotes around text that has spaces, or see: cr %s --help", cmd.name)
	}
	if inner, ok := errors.AsType[*crumb.Error](err); ok && inner.Hint != "" {
		return err
	}
	return crumb.Errorf(crumb.Invalid, "%v", err).WithHint("see: cr %s --help", cmd.name)
}

// splitCommand takes out the first two words, which may name a command, from among the global flags.
func splitCommand(args []string) (words, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "-C" || arg == "--directory" || arg == "--actor") && i+1 < len(args):
			rest = append(rest, arg, args[i+1])
			i++
		case arg == "--" || len(words) == 2 || len(words) == 1 && !isGroup(words[0]) && words[0] != "help":
			return words, append(rest, args[i:]...)
		case strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
		default:
			words = append(words, arg)
		}
	}
	return words, rest
}

func isGroup(word string) bool {
	return slices.ContainsFunc(commands(), func(c command) bool {
		return slices.ContainsFunc(c.names(), func(name string) bool {
			return strings.HasPrefix(name, word) && strings.HasPrefix(name[len(word):], " ")
		})
	})
}

// lookup finds the command that the words name. A second word that is not part of its name is an argument.
func lookup(words, rest []string) (*command, []string, error) {
	all := commands()
	for size := len(words); size > 0; size-- {
		name := strings.Join(words[:size], " ")
		if i := slices.IndexFunc(all, func(c command) bool { return slices.Contains(c.names(), name) }); i >= 0 {
			return &all[i], slices.Concat(words[size:], rest), nil
		}
	}
	name := strings.Join(words, " ")
	err := crumb.Errorf(crumb.Invalid, "there is no command %q", name).WithHint("list the commands with: cr --help")
	if len(words) == 2 && isGroup(words[0]) {
		err.Hint = "list the choices with: cr " + words[0] + " --help"
	}
	best := min(3, 1+len(name)/3) // two edits turn most short words into any other
	for _, c := range all {
		if distance := levenshtein.ComputeDistance(name, c.name); distance < best {
			best, err.Hint = distance, "did you mean: cr "+c.name
		}
	}
	return nil, nil, err
}

// withoutCommand deals with arguments that name no command: a request for help or the version, or a mistake.
func (a *app) withoutCommand(words, flags []string, unknown error) error {
	wantsHelp := slices.ContainsFunc(flags, func(flag string) bool { return flag == "--help" || flag == "-h" || flag == "help" })
	switch {
	case len(words) == 0 && slices.Contains(flags, "--version"):
		return versionCmd{}.print(a)
	case len(words) == 0 && (wantsHelp || len(flags) == 0):
		a.out.Text(overview(""))
		return nil
	case len(words) == 0:
		return crumb.Errorf(crumb.Invalid, "no command was given").WithHint("list the commands with: cr --help")
	case len(words) == 1 && isGroup(words[0]) && wantsHelp:
		a.out.Text(overview(words[0] + " "))
		return nil
	case len(words) == 1 && isGroup(words[0]):
		return crumb.Errorf(crumb.Invalid, "%s needs a second word", words[0]).WithHint("list the choices with: cr %s --help", words[0])
	}
	return unknown
}

// decodeList adds a flag's value to a list. It splits on commas unless the flag has sep:"none".
func decodeList(ctx *kong.DecodeContext, target reflect.Value) error {
	list := append(crumb.List{}, target.Interface().(crumb.List)...)
	for more := true; more; more = ctx.Value.Flag == nil && ctx.Scan.Peek().IsValue() {
		var value string
		if err := ctx.Scan.PopValueInto("value", &value); err != nil {
			return err
		}
		if ctx.Value.Tag.Sep == -1 {
			list = append(list, value)
			continue
		}
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				list = append(list, item)
			}
		}
	}
	target.Set(reflect.ValueOf(list))
	return nil
}

type versionCmd struct{}

func (c versionCmd) run(_ context.Context, a *app) error { return c.print(a) }

func (versionCmd) print(a *app) error {
	return a.print(rpc.VersionResult{Version: build.Version()}, func() { a.out.Line("cr %s", build.Version()) })
}
