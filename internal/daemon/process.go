package daemon

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// Serve runs the daemon as a whole process: it logs to stderr and stops on a signal.
func Serve(ctx context.Context, ws *workspace.Workspace, noWatch bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A daemon that stayed in a worktree would keep it from being unmounted.
	if err := os.Chdir("/"); err != nil {
		return err
	}
	encoding := zap.NewDevelopmentEncoderConfig()
	log := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(encoding), zapcore.Lock(os.Stderr), zap.InfoLevel))
	debug.SetGCPercent(-1) // nearly all that a load allocates stays in use
	return Run(ctx, ws, log, Options{NoWatch: noWatch, Loaded: paceGC})
}

// paceGC sets, now and after each collection, how far the heap may grow before
// the next. The index is most of a large heap and is never garbage, so Go's
// default would double the daemon's memory for nothing.
func paceGC() {
	const slack = 6 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(8 + int(100*slack/max(live[0].Value.Uint64(), 4<<20)))
	runtime.AddCleanup(new(*int), func(struct{}) { paceGC() }, struct{}{})
}
