// Package test drives the real cr and crumbsd, as users do: on real files,
// sockets and git. Stories are scripts in script/; races and crashes are Go tests.
package test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	// Importing the programs' code makes go test run these tests again when it changes.
	_ "github.com/crumbs-tracker/crumbs/internal/cli"
	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	_ "github.com/crumbs-tracker/crumbs/internal/server"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// bin is the folder that holds the programs under test.
var bin string

func TestMain(m *testing.M) {
	shell.Supervise() // some tests run gates through a client in this process
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func buildAndRun(m *testing.M) (status int, err error) {
	bin, err = os.MkdirTemp("", "crumbs-bin-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(bin)
	if err := os.Chmod(bin, 0o755); err != nil { // some tests run them as another user
		return 0, err
	}
	// A test program is not stamped with the commit, and a daemon of another version would decline its calls.
	build := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "../cmd/cr", "../cmd/crumbsd")
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build.Args = slices.Insert(build.Args, 2, "-race")
	}
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("go build: %w\n%s", err, out)
	}
	return m.Run(), nil
}

// sandbox returns an environment that shares nothing with the developer's: its
// own sockets, no git config, and a fixed actor. cleanup stops every daemon started in it.
func sandbox() (env []string, cleanup func(), err error) {
	// Not the test's own folder, whose path can be too long for a socket.
	run, err := os.MkdirTemp("/tmp", "crumbs-run-")
	if err != nil {
		return nil, nil, err
	}
	return []string{
			"XDG_RUNTIME_DIR=" + run, "CRUMBS_ACTOR=tester", "TZ=UTC", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
			"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
			"GIT_AUTHOR_NAME=tester", "GIT_AUTHOR_EMAIL=tester@example.com", "GIT_COMMITTER_NAME=tester", "GIT_COMMITTER_EMAIL=tester@example.com",
		}, func() {
			sockets, _ := filepath.Glob(filepath.Join(run, "crumbs", "*.sock"))
			for _, socket := range sockets {
				stopDaemon(socket)
			}
			_ = os.RemoveAll(run)
		}, nil
}

func stopDaemon(socket string) {
	client, err := rpc.Dial(socket)
	if err != nil {
		return
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, _ = client.Stop(ctx) // one that does not stop exits when its socket is removed
}
