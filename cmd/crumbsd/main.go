// Command crumbsd keeps a project's issues in memory and serves them on a Unix socket.
package main

import (
	"os"

	"github.com/crumbs-tracker/crumbs/internal/daemoncli"
)

func main() { os.Exit(daemoncli.Main(os.Args[1:])) }
