package cmdline

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// readIDs puts the ids on standard input in place of a "-" that stands for an id.
func readIDs(ctx *kong.Context) error {
	for _, arg := range ctx.Model.Positional {
		if arg.Name != "id" && arg.Name != "issue" && arg.Name != "depends-on" {
			continue
		}
		given, several := arg.Target.Interface().([]string)
		if !several {
			given = []string{arg.Target.String()}
		}
		at := slices.Index(given, "-")
		if at < 0 {
			continue
		}
		ids, err := stdinIDs()
		switch {
		case err != nil:
			return err
		case several:
			// One more, so that the answer is a list however many there are.
			arg.Target.Set(reflect.ValueOf(slices.Concat(given[:at], ids, ids[:1], given[at+1:])))
		case len(ids) > 1:
			return crumb.Errorf(crumb.Invalid, "standard input has %d ids, and %s takes one", len(ids), ctx.Model.Name).WithHint("nothing was changed")
		default:
			arg.Target.SetString(ids[0])
		}
	}
	return nil
}

// stdinIDs takes the first column of a list that cr printed, or else every word.
func stdinIDs() (ids []string, _ error) {
	text, err := ReadText("-")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(text) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ids = append(ids, strings.Fields(first)...)
	}
	if len(ids) == 0 {
		return nil, crumb.Errorf(crumb.Invalid, "standard input has no ids").WithHint("nothing was changed")
	} else if strings.ContainsAny(ids[0][:1], `[{"`) {
		return nil, crumb.Errorf(crumb.Invalid, "standard input has JSON, not ids").WithHint("leave out --json and --fields on the other side of the pipe")
	}
	return ids, nil
}
