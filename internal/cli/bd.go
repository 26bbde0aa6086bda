package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// bdCmd turns a bd command line into one of cr's. Where programs depend on
// bd's defaults or on the shape of its output, dispatch then supplies them.
type bdCmd struct {
	Args []string `arg:"" optional:"" passthrough:"all" help:"bd's command line."`
}

// bdRun is one bd command in progress.
type bdRun struct {
	*app
	// flags are those that were given and that cr's own parsing would not show.
	flags map[string]bool
}

func (c *bdCmd) run(ctx context.Context, a *app) error {
	b := &bdRun{a, map[string]bool{}}
	if len(c.Args) > 0 && c.Args[0] == "--" {
		c.Args = c.Args[1:]
	}
	words, rest := splitCommand(b.takeFlags(c.Args))
	if len(words) == 0 && slices.Contains(rest, "--version") || slices.Equal(words, []string{"version"}) {
		a.out.Line("bd version 0.49.6 (Crumbs %s)", build.Version())
		return nil
	}
	args, err := b.translate(words, rest)
	if err != nil {
		return err
	}
	dir := a.Dir
	command, err := a.parse(args)
	if command == nil {
		return err
	}
	a.Dir, a.Actor = cmp.Or(a.Dir, dir), cmp.Or(a.Actor, os.Getenv("BD_ACTOR"), os.Getenv("BEADS_ACTOR"))
	return b.dispatch(ctx, command)
}

// takeFlags returns args without the switches that are the shim's to act on,
// or that are about bd's database and mean nothing here.
func (b *bdRun) takeFlags(args []string) (rest []string) {
	for i, arg := range args {
		if arg == "--" {
			return append(rest, args[i:]...)
		}
		switch arg {
		case "--silent", "--claim", "--quiet", "-q", "--no-auto-flush", "--no-auto-import", "--no-db", "--allow-stale", "--sandbox", "--force", "--flat":
			b.flags[arg] = true
		default:
			// No limit and a limit of 0 are alike to cr, and not to bd.
			b.flags["--limit"] = b.flags["--limit"] || strings.HasPrefix(arg, "--limit") || strings.HasPrefix(arg, "-n")
			rest = append(rest, arg)
		}
	}
	return rest
}

// translate returns cr's command line for a bd command.
func (b *bdRun) translate(words, rest []string) ([]string, error) {
	if len(words) == 0 {
		return []string{"--help"}, nil
	}
	name := words[0]
	switch name {
	case "new":
		words = []string{"create"}
	case "status":
		words = []string{"stats"}
	case "export":
		words = []string{"export", "--format=beads"}
	case "import":
		words = []string{"import-beads"}
		rest = slices.DeleteFunc(rest, func(arg string) bool { return arg == "-i" || arg == "--input" })
		for i := range rest {
			rest[i] = strings.TrimPrefix(rest[i], "--input=")
		}
	case "label":
		return translateLabel(rest)
	case "comments", "comment":
		var err error
		if rest, err = textFromFile(rest); err != nil {
			return nil, err
		}
	case "update":
		if b.flags["--claim"] {
			words = []string{"claim"}
		}
	case "ready", "list", "show", "blocked", "children", "search", "stats", "create", "close", "reopen", "delete",
		"dep", "epic", "sync", "init", "doctor", "prime", "where", "daemon", "graph", "help":
	default:
		return nil, noCounterpart(name)
	}
	if cmd, _, _ := lookup(words[:min(len(words), 2)], nil); cmd == nil {
		return nil, noCounterpart(strings.Join(words, " "))
	}
	return slices.Concat(words, rest), nil
}

func noCounterpart(name string) error {
	return crumb.Errorf(crumb.Invalid, "bd %s has no counterpart in Crumbs, which stands in for bd here", name).
		WithHint("see what it has with: cr --help")
}

// textFromFile turns the "-f FILE" of a comment into its text.
func textFromFile(args []string) ([]string, error) {
	for i, arg := range args {
		flag, path, joined := strings.Cut(arg, "=")
		if arg == "--" {
			break
		} else if flag != "-f" && flag != "--file" {
			continue
		}
		rest := args[i+1:]
		if !joined && len(rest) > 0 {
			path, rest = rest[0], rest[1:]
		}
		if path == "" {
			return nil, crumb.Errorf(crumb.Invalid, "%s takes the file that holds the comment", flag)
		}
		text, err := readText(path)
		return slices.Concat(args[:i], rest, []string{"--", text}), err
	}
	return args, nil
}

// translateLabel turns "label add ID... LABEL" and its opposite into an update.
func translateLabel(args []string) ([]string, error) {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isFlag(arg) })
	args = slices.DeleteFunc(args, isFlag)
	if len(args) == 0 || args[0] != "add" && args[0] != "remove" {
		return nil, noCounterpart(strings.Join(append([]string{"label"}, args[:min(len(args), 1)]...), " "))
	}
	if len(args) < 3 {
		return nil, crumb.Errorf(crumb.Invalid, "bd label %s takes ids and then a label", args[0])
	}
	last := len(args) - 1
	return slices.Concat([]string{"update", "--" + args[0] + "-label=" + args[last]}, args[1:last], flags), nil
}
