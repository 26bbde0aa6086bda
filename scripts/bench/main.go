// Bench times Crumbs against baselines measured in the same run, and checks
// every answer that it times. Run it from the top of the checkout, after make build.
//
//	go run ./scripts/bench [-sections S,…] [-sizes N,…] [-commands C,…] [-docs]
//	go run ./scripts/bench generate [-shape S] [-n N] [-beads] DIR
//
// BD names a bd to compare with, and CRUMBS_CORPUS a folder of real files.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func main() {
	run, args := runBench, os.Args[1:]
	if len(args) > 0 && args[0] == "generate" {
		run, args = runGenerate, args[1:]
	}
	if err := run(args); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type section struct {
	name string
	run  func(*bench) error
}

func sections() []section {
	return []section{
		{"commands", (*bench).timeSizes},
		{"shapes", (*bench).timeShapes},
		{"corpus", (*bench).timeCorpus},
		{"append", (*bench).timeAppend},
		{"notify", (*bench).timeNotify},
		{"load", (*bench).timeLoad},
		{"memory", (*bench).watchMemory},
		{"growth", (*bench).timeGrowth},
		{"cache", (*bench).timeCache},
		{"import", (*bench).timeImport},
		{"sync", (*bench).timeSync},
		{"run", (*bench).timeRun},
		{"board", (*bench).timeBoard},
		{"peer", (*bench).timePeer},
	}
}

// choice is a flag that names some things. Naming none chooses all.
type choice []string

func (c *choice) String() string { return strings.Join(*c, ",") }

func (c *choice) Set(names string) error {
	*c = append(*c, strings.Split(names, ",")...)
	return nil
}

func (c choice) has(name string) bool { return len(c) == 0 || slices.Contains(c, name) }

// check refuses a name that is not among the known ones.
func (c choice) check(what string, known []string) (err error) {
	for _, name := range c {
		err = errors.Join(err, crumb.OneOf(what, name, known))
	}
	return err
}

func names[T any](items []T, name func(T) string) (all []string) {
	for _, item := range items {
		all = append(all, name(item))
	}
	return all
}

type options struct {
	sections, shapes, commands, via choice

	sizes              []int
	budget             time.Duration
	requests           int
	million, docs      bool
	bin, peerCache     string
	saveFile, loadFile string
}

func parseOptions(args []string) (o options, err error) {
	sectionNames := names(sections(), func(s section) string { return s.name })
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Var(&o.sections, "sections", "run only these `sections`: "+strings.Join(sectionNames, ","))
	flags.Var(&o.shapes, "shapes", "time only these odd `shapes`: "+strings.Join(oddShapes(), ","))
	flags.Var(&o.commands, "commands", "time only these `commands`, such as show,ready,close,\"daemon start\"")
	flags.Var(&o.via, "via", "use only these `interfaces`: "+strings.Join(vias(), ","))
	flags.Func("sizes", "use these `numbers` of issues in place of each section's own", func(list string) error {
		for word := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(word)
			if err != nil {
				return err
			}
			o.sizes = append(o.sizes, n)
		}
		return nil
	})
	flags.DurationVar(&o.budget, "time", 80*time.Millisecond, "the time to spend on a row; more gives steadier medians")
	flags.IntVar(&o.requests, "requests", 1_000_000, "the requests over which the daemon's memory must stay flat")
	flags.BoolVar(&o.million, "million", false, "grow to 1,000,000 issues, which takes 3 GB of disk and 8 GB of memory")
	flags.BoolVar(&o.docs, "docs", false, "rewrite the figures in docs/, which takes a run of all sections")
	flags.StringVar(&o.bin, "bin", "bin", "the `folder` of cr and crumbsd")
	flags.StringVar(&o.peerCache, "bd-cache", "", "keep prepared bd projects in this `folder`")
	flags.StringVar(&o.saveFile, "save", "", "write the results to this `file`, as JSON")
	flags.StringVar(&o.loadFile, "load", "", "time nothing, and report the results that were saved in these `files`, with commas between")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() > 0 {
		return o, fmt.Errorf("%q is neither generate nor a flag: see them with -h", flags.Arg(0))
	}
	return o, errors.Join(
		o.sections.check("section", sectionNames), o.shapes.check("shape", oddShapes()),
		o.via.check("interface", vias()), o.commands.check("command", commandNames()))
}

func runBench(args []string) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var r results
	if o.loadFile != "" {
		r, err = loadResults(strings.Split(o.loadFile, ","))
	} else {
		r, err = runSections(ctx, o)
	}
	if err != nil {
		return err
	}
	r.printGoals()
	if o.saveFile != "" {
		err = os.WriteFile(o.saveFile, marshal(r), 0o666)
	}
	if o.docs {
		err = errors.Join(err, r.writeDocs("docs"))
	}
	if len(r.Failures) > 0 {
		return errors.Join(err, fmt.Errorf("these failed, or gave a wrong answer:\n  %s", strings.Join(r.Failures, "\n  ")))
	}
	return err
}

// loadResults joins the results of runs of different sections.
func loadResults(paths []string) (all results, _ error) {
	for _, path := range paths {
		var r results
		if err := readJSON(path, &r); err != nil {
			return all, err
		}
		all = results{max(all.Machine, r.Machine), append(all.Rows, r.Rows...), append(all.Notes, r.Notes...), append(all.Failures, r.Failures...)}
	}
	return all, nil
}

func runSections(ctx context.Context, o options) (results, error) {
	b, err := newBench(ctx, o)
	if err != nil {
		return results{}, err
	}
	defer b.close()
	fmt.Println(b.Machine)
	for _, s := range sections() {
		if began := time.Now(); o.sections.has(s.name) && ctx.Err() == nil {
			fmt.Printf("\n== %s\n", s.name)
			b.section = s.name
			b.failed("the section", s.run(b))
			fmt.Printf("(%.0f s)\n", time.Since(began).Seconds())
		}
	}
	return b.results, ctx.Err()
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
	seed := flags.Uint64("seed", 1, "the same seed gives the same issues")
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
