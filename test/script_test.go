package test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// throughDaemon stands in for cr. A script makes its own projects, so each
// one's daemon is started when it is first needed, and is then required. It is
// excused only where no query can be answered without it either. The complaint
// goes to a file, since a script may expect the command to fail.
const throughDaemon = `#!/bin/sh
dir=.
[ "$1" = -C ] && dir=$2
if why=$("$BIN/cr" -C "$dir" daemon start 2>&1 </dev/null); then
	export CRUMBS_DAEMON=require
elif "$BIN/cr" -C "$dir" --no-daemon stats >/dev/null 2>&1 </dev/null; then
	echo "cr $*: $why" | tee -a "$COMPLAINTS" >&2
	exit 99
fi
exec "$BIN/cr" "$@"
`

// TestScripts runs every story three times: on the logs, on the cache, and through a daemon.
func TestScripts(t *testing.T) {
	wrapper := t.TempDir()
	check(t, os.WriteFile(filepath.Join(wrapper, "cr"), []byte(throughDaemon), 0o777))
	repo, err := filepath.Abs("..")
	check(t, err)
	for mode, path := range map[string]string{"direct": bin, "cached": bin, "daemon": wrapper + ":" + bin} {
		t.Run(mode, func(t *testing.T) {
			if mode == "cached" && testing.Short() {
				t.Skip("a resumed index is used by one goroutine")
			}
			testscript.Run(t, testscript.Params{
				Dir:                 "script",
				RequireExplicitExec: true,
				Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "append": appendFile, "capture": capture},
				Setup: func(e *testscript.Env) error {
					env, cleanup, err := sandbox()
					if err != nil {
						return err
					}
					e.Defer(cleanup)
					e.Vars = append(append(e.Vars, env...), "BIN="+bin, "REPO="+repo, "PATH="+path+":"+os.Getenv("PATH"))
					if mode == "cached" {
						e.Setenv("CRUMBS_CACHE", "always")
					}
					complaints := filepath.Join(e.Getenv("XDG_RUNTIME_DIR"), "complaints")
					e.Setenv("COMPLAINTS", complaints)
					e.Defer(func() {
						if text, err := os.ReadFile(complaints); err == nil {
							e.T().Fatal("the daemon did not start:\n" + string(text))
						}
					})
					return nil
				},
			})
		})
	}
}

// exits is exec for a command that must exit with the given status: exits 4 cr claim t-1.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM [ARG...]")
	}
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("%s exited %d, want %s", strings.Join(args[1:], " "), got, args[0])
	}
}

// appendFile adds one file's bytes to another, as a program outside Crumbs would: append FROM TO.
func appendFile(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: append FROM TO")
	}
	f, err := os.OpenFile(ts.MkAbs(args[1]), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	ts.Check(err)
	_, err = f.WriteString(ts.ReadFile(args[0]))
	ts.Check(errors.Join(err, f.Close()))
}

// capture sets a variable to the first group that a pattern matches in the last output: capture TOKEN '"token":"(\w+)"'.
func capture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME PATTERN")
	}
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
