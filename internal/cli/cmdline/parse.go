package cmdline

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Globals are the flags that every command takes.
type Globals struct {
	JSON     bool   `group:"Global" help:"Print one JSON value."`
	Dir      string `group:"Global" name:"directory" short:"C" placeholder:"DIR" help:"Work on the project that DIR is in."`
	Actor    string `group:"Global" placeholder:"NAME" help:"Sign writes with this name ($CRUMBS_ACTOR, or else the login name)."`
	Claim    string `group:"Global" placeholder:"TOKEN" help:"Write under this claim, and be refused once it no longer stands ($CRUMBS_CLAIM)."`
	NoDaemon bool   `group:"Global" help:"Work on the files even if a daemon runs ($CRUMBS_NO_DAEMON)."`
}

// Flags returns the arguments before any "--". It is for a line that could not be parsed.
func Flags(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// Parse returns the command with args parsed into it, or nil once it has printed help.
// The global flags that are given go into g, and the structs in more add bd's flags.
func (c *Command[R]) Parse(program string, args []string, g *Globals, more ...any) (command R, err error) {
	var given Globals
	parsed, helped := c.New(), false
	parser, err := c.Parser(program, parsed, append(more, &given)...)
	if err != nil {
		return command, err
	}
	parser.Exit = func(int) { helped = true }
	arranged, missing := arrange(parser, args, len(more) > 0)
	ctx, err := parser.Parse(arranged)
	if err = cmp.Or(missing, err); err == nil {
		err = cmp.Or(refuseEmpty(ctx), refuseRepeats(ctx))
	}
	if err == nil && !helped && program == "cr" {
		err = readIDs(ctx)
	}
	switch {
	case helped:
		return command, nil
	case err != nil:
		g.JSON = g.JSON || slices.Contains(Flags(args), "--json") // so that bad usage is reported in JSON too
		return command, usageError(parser.Model.Name, err)
	}
	*g = Globals{g.JSON || given.JSON, cmp.Or(given.Dir, g.Dir), cmp.Or(given.Actor, g.Actor), cmp.Or(given.Claim, g.Claim), g.NoDaemon || given.NoDaemon}
	return parsed, nil
}

// Parser returns the parser that fills command and the structs in more.
func (c *Command[R]) Parser(program string, command R, more ...any) (*kong.Kong, error) {
	options := []kong.Option{
		kong.Name(strings.TrimSpace(program + " " + c.Name)),
		kong.WithHyphenPrefixedParameters(true),
		kong.TypeMapper(reflect.TypeFor[crumb.List](), kong.MapperFunc(decodeList)),
	}
	if c.Summary != "" {
		options = append(options, kong.Description(c.Summary+"\n\nExample:\n\n    "+strings.ReplaceAll(c.Example, "\n", "\n    ")))
	}
	if program == "bd" { // whose --claim is a switch of update
		options = append(options, kong.IgnoreFields(`^Globals\.Claim$`))
	}
	for _, flags := range more {
		options = append(options, kong.Embed(flags))
	}
	return kong.New(command, options...)
}

// arrange returns args for kong, which ends a list of ids at any flag: for bd, where a switch may stand
// among them, it puts the switches first. It refuses a flag that ends the line without its value, in
// the words of its tag "missing" if it has one. Kong would give it "", which clears a field.
func arrange(parser *kong.Kong, args []string, bd bool) ([]string, error) {
	arranged, flags := slices.Clone(args), parser.Model.Flags
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		// To bd, -d=x is --description=x. Kong would keep the = in the value.
		short := slices.IndexFunc(flags, func(f *kong.Flag) bool { return bd && strings.HasPrefix(args[i], "-"+string(f.Short)+"=") })
		if short >= 0 {
			arranged[i] = "--" + flags[short].Name + args[i][2:]
		}
		long, isLong := strings.CutPrefix(args[i], "--")
		named := slices.IndexFunc(flags, func(f *kong.Flag) bool {
			return isLong && (long == f.Name || slices.Contains(f.Aliases, long)) || args[i] == "-"+string(f.Short)
		})
		switch takesValue := named >= 0 && !flags[named].IsBool(); {
		case takesValue && i == len(args)-1:
			return arranged, errors.New(args[i] + " " + cmp.Or(flags[named].Tag.Get("missing"), "needs a value"))
		case takesValue:
			i++
		case named < 0 && len(parser.Model.Positional) > 0 && parser.Model.Positional[0].Passthrough:
			return arranged, nil // the rest is another program's line
		case named >= 0 && bd:
			arranged = slices.Insert(slices.Delete(arranged, i, i+1), 0, args[i])
		}
	}
	return arranged, nil
}

// refuseEmpty refuses "" for a flag or an id where it would be taken for none at all. It is
// what an unset shell variable gives, and claim --next --epic "$epic" would take any issue.
func refuseEmpty(ctx *kong.Context) error {
	for _, step := range ctx.Path {
		if arg := step.Positional; arg != nil && !arg.Required && (arg.Name == "id" || arg.Name == "op") && arg.Target.Kind() == reflect.String && arg.Target.String() == "" {
			return rpc.EmptyFilter("the " + arg.Name)
		} else if step.Flag == nil {
			continue
		}
		switch step.Flag.Name {
		case "if-status", "epic", "parent", "assignee", "sort", "severity", "payload-file", "text-file", "remote", "description-file", "file", "input", "claim", "duplicate-of", "check", "setup", "into":
			// The fields of an issue are pointers, and there "" clears.
			if text, plain := ctx.Value(step).Interface().(string); plain && text == "" {
				return rpc.EmptyFilter("--" + step.Flag.Name)
			}
		}
	}
	return nil
}

func isFilter(flag *kong.Flag) bool {
	return flag != nil && flag.Group != nil && flag.Group.Key == "Filters"
}

// refuseRepeats refuses a second value for a filter that holds one, since kong would drop the first.
func refuseRepeats(ctx *kong.Context) error {
	for i, step := range ctx.Path {
		if isFilter(step.Flag) && step.Flag.Target.Kind() != reflect.Slice && !step.Flag.IsBool() && slices.ContainsFunc(ctx.Path[:i], func(earlier *kong.Path) bool { return earlier.Flag == step.Flag }) {
			return crumb.Errorf(crumb.Invalid, "--%s is given twice, and takes one value", step.Flag.Name)
		}
	}
	return nil
}

func usageError(command string, err error) error {
	if strings.HasPrefix(err.Error(), "unknown flag - ") {
		return crumb.Errorf(crumb.Invalid, "an argument that starts with a dash was taken for a flag").WithHint("put -- before it")
	}
	if strings.HasPrefix(err.Error(), "unexpected argument") {
		return crumb.Errorf(crumb.Invalid, "%v", err).WithHint("put quotes around text that has spaces, or see: %s --help", command)
	}
	if inner, ok := errors.AsType[*crumb.Error](err); ok && inner.Hint != "" {
		return err
	}
	return crumb.Errorf(crumb.Invalid, "%v", err).WithHint("see: %s --help", command)
}

// decodeList adds a flag's value to a list. It splits on commas unless the flag has sep:"none".
func decodeList(ctx *kong.DecodeContext, target reflect.Value) error {
	list := append(crumb.List{}, target.Interface().(crumb.List)...)
	for more := true; more; more = ctx.Value.Flag == nil && ctx.Scan.Peek().IsValue() {
		var value string
		if err := ctx.Scan.PopValueInto("value", &value); err != nil {
			return err
		}
		if isFilter(ctx.Value.Flag) && strings.Trim(value, ", \t") == "" {
			return rpc.EmptyFilter("the value")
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
