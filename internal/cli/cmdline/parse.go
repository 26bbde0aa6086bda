package cmdline

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Globals are the flags that every command takes.
type Globals struct {
	JSON     bool   `group:"Global" help:"Print one JSON value."`
	Dir      string `group:"Global" name:"directory" short:"C" placeholder:"DIR" help:"Work on the project that DIR is in."`
	Actor    string `group:"Global" placeholder:"NAME" help:"Sign writes with this name ($CRUMBS_ACTOR, or else the login name)."`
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
	if len(more) > 0 {
		args = switchesFirst(parser, args)
	}
	err = parseChecked(parser, args)
	switch {
	case helped:
		return command, nil
	case err != nil:
		g.JSON = g.JSON || slices.Contains(Flags(args), "--json") // so that bad usage is reported in JSON too
		return command, usageError(parser.Model.Name, err)
	}
	*g = Globals{g.JSON || given.JSON, cmp.Or(given.Dir, g.Dir), cmp.Or(given.Actor, g.Actor), g.NoDaemon || given.NoDaemon}
	return parsed, nil
}

// Parser returns the parser that fills command and the structs in more.
func (c *Command[R]) Parser(program string, command R, more ...any) (*kong.Kong, error) {
	options := []kong.Option{
		kong.Name(program + " " + c.Name),
		kong.WithHyphenPrefixedParameters(true),
		kong.TypeMapper(reflect.TypeFor[crumb.List](), kong.MapperFunc(decodeList)),
	}
	if c.Summary != "" {
		options = append(options, kong.Description(c.Summary+"\n\nExample:\n\n    "+strings.ReplaceAll(c.Example, "\n", "\n    ")))
	}
	for _, flags := range more {
		options = append(options, kong.Embed(flags))
	}
	return kong.New(command, options...)
}

// switchesFirst lets a switch stand among the ids, as bd does. Kong ends a list at any flag.
func switchesFirst(parser *kong.Kong, args []string) []string {
	moved := slices.Clone(args)
	for i, f := range flagsIn(parser, args) {
		if f.IsBool() {
			moved = slices.Insert(slices.Delete(moved, i, i+1), 0, args[i])
		}
	}
	return moved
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
		if ctx.Value.Tag.Sep == -1 {
			list = append(list, value)
		} else {
			list = append(list, SplitList(value)...)
		}
	}
	target.Set(reflect.ValueOf(list))
	return nil
}

// SplitList returns the items between the commas of value.
func SplitList(value string) (list crumb.List) {
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}
