package socket

import (
	"context"
	"os"
	"runtime/debug"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// Serve runs the daemon as a whole process, which logs to stderr.
func Serve(ctx context.Context, ws *workspace.Workspace, noWatch bool) error {
	// A daemon that stayed in a worktree would keep it from being unmounted.
	if err := os.Chdir("/"); err != nil {
		return err
	}
	encoding := zap.NewDevelopmentEncoderConfig()
	log := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(encoding), zapcore.Lock(os.Stderr), zap.InfoLevel))
	debug.SetGCPercent(-1) // nearly all that a load allocates stays in use
	return Run(ctx, ws, log, Options{NoWatch: noWatch, Loaded: memory.Pace})
}
