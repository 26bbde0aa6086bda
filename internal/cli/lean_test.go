package cli

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestTheLeanGrammarAgreesWithTheWhole(t *testing.T) {
	t.Setenv("CRUMBS_VERIFY_TIMEOUT", "3s")
	for _, cmd := range commands() {
		model, err := newParser(&cmd, cmd.new(), new(globals))
		if err != nil {
			t.Fatal(err)
		}
		var positional []string
		for _, arg := range model.Model.Positional {
			choice, _, _ := strings.Cut(arg.Enum, ",")
			positional = append(positional, cmp.Or(choice, "word"))
		}
		lines := [][]string{positional}
		for _, flag := range model.Model.Flags[1:] { // the first is --help
			for _, spelling := range spellings(flag) {
				for _, value := range []string{"1", "1s", "2027-03-01"} {
					if line := append([]string{spelling, value}, positional...); flag.IsBool() {
						lines = append(lines, append(line[:1], positional...))
					} else {
						lines = append(lines, line)
					}
				}
			}
		}
		for _, line := range lines {
			whole, lean, wholeGlobals, leanGlobals := cmd.new(), cmd.new(), new(globals), new(globals)
			parser, _ := newParser(&cmd, whole, wholeGlobals)
			_, err := parser.Parse(line)
			if ok := parseLean(line, lean, leanGlobals); ok != (err == nil) || ok && (!reflect.DeepEqual(whole, lean) || *wholeGlobals != *leanGlobals) {
				t.Errorf("cr %s %q: the lean grammar gives %+v (%v), and the whole %+v (%v)", cmd.name, line, lean, ok, whole, err)
			}
		}
	}
}

func spellings(flag *kong.Flag) []string {
	all := []string{"--" + flag.Name}
	for _, alias := range flag.Aliases {
		all = append(all, "--"+alias)
	}
	if flag.Short != 0 {
		all = append(all, "-"+string(flag.Short))
	}
	return all
}
