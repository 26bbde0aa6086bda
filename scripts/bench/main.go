// Bench times Crumbs against baselines measured in the same run, and generates
// the projects that it times.
//
//	go run ./scripts/bench generate [-shape S] [-n N] [-beads] DIR
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := runGenerate(os.Args[min(2, len(os.Args)):]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runGenerate(args []string) error {
	flags := flag.NewFlagSet("bench generate [flags] DIR", flag.ExitOnError)
	about := "the kind of project:"
	for _, s := range shapes() {
		about += fmt.Sprintf("\n  %-10s %s (%d issues)", s.name, s.about, s.size)
	}
	name := flags.String("shape", "realistic", about+"\n")
	n := flags.Int("n", 0, "the number of issues, if not the shape's own")
	beads := flags.Bool("beads", false, "write .beads/issues.jsonl in place of .crumbs/")
	seed := flags.Uint64("seed", 1, "the same seed gives the same bytes")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() != 1 {
		return errors.New("generate takes one folder, after its flags")
	}
	s, err := findShape(*name, *n)
	if err != nil {
		return err
	}
	s.beads = s.beads || *beads
	dir, err := filepath.Abs(flags.Arg(0))
	if err != nil {
		return err
	}
	a, err := generate(dir, s, *seed)
	if err == nil {
		fmt.Printf("%d issues: %d unfinished, %d ready, %d blocked. Try: cr -C %s show %s\n", a.total, a.unfinished, len(a.ready), a.blocked, dir, a.probe.ID)
	}
	return err
}
