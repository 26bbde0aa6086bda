package cmdline

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// parseChecked parses args, and refuses values that are missing or empty where kong would not.
func parseChecked(parser *kong.Kong, args []string) error {
	ctx, err := parser.Parse(args)
	if err = cmp.Or(checkLastFlag(parser, args), err); err != nil {
		return err
	}
	return refuseEmpty(ctx)
}

// refuseEmpty refuses "" for a flag where it would be taken for no flag at all. It is
// what an unset shell variable gives, and claim --next --epic "$epic" would take any issue.
func refuseEmpty(ctx *kong.Context) error {
	for _, step := range ctx.Path {
		if step.Flag == nil {
			continue
		}
		switch step.Flag.Name {
		case "if-status", "epic", "parent", "assignee", "payload-file", "text-file", "remote", "description-file", "file", "input":
			// The fields of an issue are pointers, and there "" clears.
			if text, plain := ctx.Value(step).Interface().(string); plain && text == "" {
				return crumb.Errorf(crumb.Invalid, "--%s is empty", step.Flag.Name).WithHint("give it a value, or leave it out")
			}
		}
	}
	return nil
}

// checkLastFlag refuses a flag that ends the line without its value, in the words of
// its tag "missing" if it has one. Kong would give it "", which clears a field.
func checkLastFlag(parser *kong.Kong, args []string) error {
	for i, f := range flagsIn(parser, args) {
		if !f.IsBool() && i == len(args)-1 {
			return errors.New(args[i] + " " + cmp.Or(f.Tag.Get("missing"), "needs a value"))
		}
	}
	return nil
}

// flagsIn yields each argument that is a flag's name, and not the value of the one before.
func flagsIn(parser *kong.Kong, args []string) iter.Seq2[int, *kong.Flag] {
	return func(yield func(int, *kong.Flag) bool) {
		for i := 0; i < len(args) && args[i] != "--"; i++ {
			long, isLong := strings.CutPrefix(args[i], "--")
			for _, f := range parser.Model.Flags {
				if isLong && (long == f.Name || slices.Contains(f.Aliases, long)) || args[i] == "-"+string(f.Short) {
					if !yield(i, f) {
						return
					}
					if !f.IsBool() {
						i++
					}
					break
				}
			}
		}
	}
}
