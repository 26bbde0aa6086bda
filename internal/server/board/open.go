package board

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// openBrowser goes by way of a private file, since any user can read a command line and the address has the token.
func openBrowser(ctx context.Context, stem, url string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), cmp.Or(os.Getenv("BROWSER"), opener), stem+".html")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C is for the board, and not for the browser
	err := writePrivate(stem+".html", fmt.Appendf(nil, "<!doctype html><title>Crumbs</title><meta http-equiv=refresh content=\"0;url=%s\">\n", url))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		rpc.Warn(ctx, crumb.Warning{Message: "cannot open a browser: " + err.Error(), Hint: "open the address yourself"})
		return
	}
	go cmd.Wait() //nolint:errcheck // the address is printed whatever becomes of it
}
