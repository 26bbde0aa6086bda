package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	// peerLimit is the most issues with which bd imports edges in useful time, and its daemon takes writes.
	peerLimit = 1000
	// headlineSize has goals of its own.
	headlineSize = 10_000
	// ownRuns is how often cr runs for each run of bd.
	ownRuns = 5
)

func (b *bench) timePeer() error {
	if os.Getenv("BD") == "" {
		b.note("The comparison with `bd` was skipped: set BD to its path.")
		return nil
	}
	program, err := exec.LookPath(os.Getenv("BD"))
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return err
	}
	b.Machine += "; " + b.peerVersion(program)
	for _, size := range b.sizesOr(100, peerLimit, headlineSize) {
		if size <= headlineSize {
			b.failed(thousands(size), b.comparePeer(program, size))
		}
	}
	return nil
}

// comparePeer gives both trackers the same beads file.
func (b *bench) comparePeer(program string, size int) error {
	shape := "realistic"
	if size > peerLimit {
		shape = "flat"
		b.note("At " + thousands(size) + " issues both trackers have a project without edges or parents, because `bd`'s import of one with them " +
			"does not finish. There `bd`'s writes are always timed with `--no-daemon`, because its daemon can hang on one.")
	}
	p, err := b.newProject(shape, size, true)
	if err != nil {
		return err
	}
	defer b.remove(p)
	bd, err := b.newPeer(program, p)
	if err != nil {
		return err
	}
	defer os.RemoveAll(bd.home)
	defer bd.stopDaemon()
	if _, _, err := b.run(p.dir, b.cr(), "import-beads"); err != nil {
		return err
	}
	bd.compareReads(p, viaDirect)
	if _, err := b.start(p); err != nil {
		return err
	}
	if err := bd.startDaemon(); err != nil {
		return err
	}
	bd.compareReads(p, viaDaemon)
	if b.via.has(viaSocket) && b.commands.has("show") {
		own, theirs := p.show(), bd.show(p.answers)
		if m, err := b.measure(5*b.budget, manyRounds, append(slices.Repeat([]timed{own}, ownRuns), theirs)...); !b.failed(p.name, err) {
			b.add(m.row(peerGoal, p.name, "show", viaSocket, own.name, theirs.name))
		}
	}
	if size > peerLimit {
		bd.stopDaemon()
		return bd.compareWrites(p, viaDirect, viaDaemon, viaDirect)
	}
	err = bd.compareWrites(p, viaDaemon, viaDaemon)
	bd.stopDaemon()
	return errors.Join(err, b.stop(p), bd.compareWrites(p, viaDirect, viaDirect))
}

func (bd *peer) compareReads(p *project, name string) {
	own, theirs := bd.crVia(name, p), bd.via(name)
	for _, c := range reads(p.answers) {
		if !theirs.has(c) || !bd.commands.has(c.name) || !bd.options.via.has(name) {
			continue
		}
		m, err := bd.measure(2*bd.budget, manyRounds, append(slices.Repeat([]timed{own.step(c)}, ownRuns), theirs.step(c))...)
		if !bd.failed(p.name, err) {
			bd.addComparison(m, p, c, own, theirs)
		}
	}
}

// compareWrites compares cr, by each of its ways, with bd by one.
func (bd *peer) compareWrites(p *project, theirWay string, ways ...string) error {
	theirs := bd.via(theirWay)
	// The new issue has no parent, because after an import bd gives a child an id that is taken.
	cycle := bd.chosenWrites(&answers{probe: p.probe}, theirs)
	ways = slices.DeleteFunc(ways, func(way string) bool { return !bd.options.via.has(way) })
	if len(ways) == 0 {
		return nil
	}
	var steps []timed
	for _, way := range ways {
		steps = append(steps, slices.Repeat(bd.crVia(way, p).steps(cycle), ownRuns)...)
	}
	m, err := bd.measure(10*bd.budget, writeRounds/ownRuns, append(steps, theirs.steps(cycle)...)...)
	for _, way := range ways {
		for _, c := range cycle {
			if err == nil && bd.commands.has(c.name) {
				bd.addComparison(m, p, c, bd.crVia(way, p), theirs)
			}
		}
	}
	return err
}

func (bd *peer) addComparison(m medians, p *project, c command, own, theirs via) {
	r := m.row(peerGoal, p.name, c.name, own.name, own.key(c), theirs.key(c))
	r.Baseline = theirs.name
	if p.total == headlineSize && own.name == viaDaemon {
		if c.name == "show" || c.scratch != nil {
			r.Goal = peerShowGoal
		} else if c.name == "ready" || c.name == "list --all" {
			r.Goal = peerListGoal
		}
	}
	if p.total == headlineSize && own.name == viaDirect && cachedGoal(c) != noGoal {
		r.Goal = peerCachedGoal
	}
	bd.add(r)
}
