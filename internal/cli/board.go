package cli

import (
	"context"
	"os"
	"strconv"
	"syscall"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type boardCmd struct{ client.BoardOptions }

// run becomes crumbsd, which has the HTTP server that cr does not link.
func (c *boardCmd) run(_ context.Context, a *app) error {
	program, err := a.client().BoardProgram()
	if err != nil {
		return err
	}
	args := []string{program, "board", "--actor=" + a.client().Actor(), "--port=" + strconv.Itoa(int(c.Port))}
	for flag, given := range map[string]bool{
		"--dir=" + a.Dir: a.Dir != "", "--json": a.JSON, "--no-daemon": a.NoDaemon, "--read-only": c.ReadOnly, "--no-open": c.NoOpen,
	} {
		if given {
			args = append(args, flag)
		}
	}
	return crumb.Errorf(crumb.Failure, "cannot start %s: %v", program, syscall.Exec(program, args, os.Environ()))
}
