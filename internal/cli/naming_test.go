package cli

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// TestOneRuleNamesEverything holds each command to its method, and each of its flags to a param.
func TestOneRuleNamesEverything(t *testing.T) {
	// These run git or a shell, read the caller's files, or start a process.
	clientCommands := []string{"bd", "board", "run", "edit", "init", "sync", "verify", "completion", "daemon start", "epic close-eligible", "import-beads", "import-beans", "import-plan"}
	clientFlags := []string{"create description-file", "update description-file", "close timeout", "claim sync", "export output",
		"transcript follow", "show commits", "erase text-file", "erase yes", "doctor discard", "doctor yes"}
	methods := map[string]*rpc.Op{}
	for _, op := range slices.Concat(rpc.Ops(), rpc.DaemonOps()) {
		methods[op.Name] = op
	}
	underscored := strings.NewReplacer(" ", ".", "-", "_").Replace
	for _, c := range commands() {
		parser, err := c.Parser("cr", c.New(), new(cmdline.Globals))
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		op := methods[underscored(c.Name)]
		delete(methods, underscored(c.Name))
		if (op == nil) != slices.Contains(clientCommands, c.Name) {
			t.Errorf("the command %s has the method %v", c.Name, op)
		}
		if op == nil {
			continue
		}
		values := parser.Model.Positional
		for _, f := range parser.Model.Flags {
			if f.Name != "help" && f.Name != "payload-file" && (f.Group == nil || f.Group.Key != "Global") {
				values = append(values, f.Value)
			}
		}
		for _, value := range values {
			isParam := slices.ContainsFunc(reflect.VisibleFields(op.Params), func(f reflect.StructField) bool {
				return strings.Split(f.Tag.Get("json"), ",")[0] == underscored(value.Name)
			})
			if !isParam && !slices.Contains(clientFlags, c.Name+" "+value.Name) {
				t.Errorf("%s takes %s, and the method %s does not", c.Name, value.Name, op.Name)
			}
		}
	}
	for name := range methods {
		if name != rpc.Subscribe.Name && name != rpc.DiscoverMethod {
			t.Errorf("the method %s has no command", name)
		}
	}
}
