// Command cr is the Crumbs issue tracker.
package main

import (
	"os"

	"github.com/crumbs-tracker/crumbs/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
