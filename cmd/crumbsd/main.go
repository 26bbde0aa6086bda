// Command crumbsd keeps a project's issues in memory and serves them on a Unix socket.
package main

import (
	"os"

	"github.com/crumbs-tracker/crumbs/internal/daemoncli"
	"github.com/crumbs-tracker/crumbs/internal/shell"
)

func main() {
	shell.Supervise()
	os.Exit(daemoncli.Main(os.Args[1:]))
}
