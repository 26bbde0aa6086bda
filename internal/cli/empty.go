package cli

import (
	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// refuseEmpty refuses "" for a flag where it would be taken for no flag at all. It is
// what an unset shell variable gives, and claim --next --epic "$epic" would take any issue.
func refuseEmpty(ctx *kong.Context) error {
	for _, step := range ctx.Path {
		if step.Flag == nil {
			continue
		}
		switch step.Flag.Name {
		case "if-status", "epic", "parent", "assignee", "payload-file", "description-file":
			// The fields of an issue are pointers, and there "" clears.
			if text, plain := ctx.Value(step).Interface().(string); plain && text == "" {
				return crumb.Errorf(crumb.Invalid, "--%s is empty", step.Flag.Name).WithHint("give it a value, or leave it out")
			}
		}
	}
	return nil
}

// kong calls Validate once it has parsed a command's arguments.

func (*readyCmd) Validate(ctx *kong.Context) error         { return refuseEmpty(ctx) }
func (*listCmd) Validate(ctx *kong.Context) error          { return refuseEmpty(ctx) }
func (*waitCmd) Validate(ctx *kong.Context) error          { return refuseEmpty(ctx) }
func (*claimCmd) Validate(ctx *kong.Context) error         { return refuseEmpty(ctx) }
func (*createCmd) Validate(ctx *kong.Context) error        { return refuseEmpty(ctx) }
func (*updateCmd) Validate(ctx *kong.Context) error        { return refuseEmpty(ctx) }
func (*phaseStartCmd) Validate(ctx *kong.Context) error    { return refuseEmpty(ctx) }
func (*phaseCompleteCmd) Validate(ctx *kong.Context) error { return refuseEmpty(ctx) }
func (*phaseFailCmd) Validate(ctx *kong.Context) error     { return refuseEmpty(ctx) }
func (*blockedCmd) Validate(ctx *kong.Context) error       { return refuseEmpty(ctx) }
func (*searchCmd) Validate(ctx *kong.Context) error        { return refuseEmpty(ctx) }
func (*childrenCmd) Validate(ctx *kong.Context) error      { return refuseEmpty(ctx) }
func (*closeEligibleCmd) Validate(ctx *kong.Context) error { return refuseEmpty(ctx) }
