package cli

import (
	"cmp"
	"errors"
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
		case "if-status", "epic", "parent", "assignee", "payload-file", "text-file", "remote", "description-file":
			// The fields of an issue are pointers, and there "" clears.
			if text, plain := ctx.Value(step).Interface().(string); plain && text == "" {
				return crumb.Errorf(crumb.Invalid, "--%s is empty", step.Flag.Name).WithHint("give it a value, or leave it out")
			}
		}
	}
	return nil
}

// checkLastFlag refuses a flag that ends the line without its value. Kong would give it "", which clears a field.
func checkLastFlag(parser *kong.Kong, args []string) error {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		takesValue := slices.ContainsFunc(parser.Model.Flags, func(f *kong.Flag) bool {
			long, isLong := strings.CutPrefix(args[i], "--")
			return !f.IsBool() && (isLong && (long == f.Name || slices.Contains(f.Aliases, long)) || args[i] == "-"+string(f.Short))
		})
		if takesValue {
			if i++; i == len(args) {
				return errors.New(args[i-1] + " needs a value")
			}
		}
	}
	return nil
}
