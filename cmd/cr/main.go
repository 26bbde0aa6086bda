// Command cr is the Crumbs issue tracker.
package main

import (
	"os"

	"github.com/crumbs-tracker/crumbs/internal/cli"
	"github.com/crumbs-tracker/crumbs/internal/client/shell"
)

func main() {
	shell.Supervise()
	os.Exit(cli.Main(os.Args[1:]))
}
