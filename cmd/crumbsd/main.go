// Command crumbsd keeps a project's issues in memory and serves them on a Unix socket.
package main

import (
	"os"

	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/server"
)

func main() {
	shell.Supervise()
	os.Exit(server.Main(os.Args[1:]))
}
