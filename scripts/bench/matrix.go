package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// smallAnswer is the most bytes that count as one.
const smallAnswer = 64 << 10

// writeRounds keeps a small project small.
const writeRounds = 25

func oddShapes() []string { return []string{"wide", "chain", "busy", "long", "beads"} }

func (b *bench) timeSizes() error {
	for _, size := range b.sizesOr(100, 10_000, 100_000) {
		b.timeShape("realistic", size, b.budget)
	}
	return nil
}

func (b *bench) timeShapes() error {
	for _, name := range oddShapes() {
		for _, size := range b.sizesOr(0) {
			if b.shapes.has(name) {
				b.timeShape(name, size, b.budget/2)
			}
		}
	}
	return nil
}

func (b *bench) timeShape(name string, size int, budget time.Duration) {
	if p, err := b.newProject(name, size, false); !b.failed(name, err) {
		b.failed(p.name, b.timeProject(p, budget))
	}
}

func (b *bench) timeCorpus() error {
	corpus := os.Getenv("CRUMBS_CORPUS")
	if corpus == "" {
		b.note("Real files were skipped: set CRUMBS_CORPUS to a folder with beads/NAME.jsonl and expected/NAME.json.")
		return nil
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "beads", "*.jsonl")) // a bad pattern matches nothing
	if len(paths) == 0 {
		return fmt.Errorf("%s has no beads/*.jsonl", corpus)
	}
	for _, path := range paths {
		if p, err := b.realProject(corpus, path); !b.failed(path, err) {
			b.failed(p.name, b.timeProject(p, b.budget/5))
		}
	}
	return nil
}

// realProject copies a beads file. Its answers come from the corpus, and from the file's first line.
func (b *bench) realProject(corpus, path string) (*project, error) {
	p := &project{name: strings.TrimSuffix(filepath.Base(path), ".jsonl"), beads: true}
	var expected struct {
		Issues         int
		Ready, Blocked []string
	}
	var first struct{ ID, Title, Status string }
	data, err := os.ReadFile(path)
	if err = errors.Join(err, readJSON(filepath.Join(corpus, "expected", p.name+".json"), &expected)); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		if codec.Unmarshal(line, &first) == nil && first.Title != "" && first.Status != "tombstone" && bytes.Count(data, []byte("{"+pair("id", first.ID))) <= 1 {
			break
		}
	}
	p.answers = &answers{total: expected.Issues, ready: expected.Ready, blocked: len(expected.Blocked), probe: &issue{Ref: event.Ref{ID: first.ID}, title: first.Title}}
	p.dir, err = b.newRepository()
	if err != nil {
		return nil, err
	}
	return p, errors.Join(os.Mkdir(filepath.Dir(beadsFile(p.dir)), 0o777), os.WriteFile(beadsFile(p.dir), data, 0o666))
}

// timeProject times every command through every interface, and removes the project.
// Reads go first, while the known answers hold. A beads project is then imported for the writes.
func (b *bench) timeProject(p *project, budget time.Duration) error {
	defer b.remove(p)
	if b.commands.has(daemonStart) {
		m, err := b.measure(8*budget, manyRounds, b.readProgram(p), b.restart(daemonStart, p))
		if err != nil {
			return err
		}
		b.add(m.row(directGoal, p.name, daemonStart, viaDaemon, daemonStart, readGo))
	}
	if err := b.eachVia(p, func(v via) { b.timeReads(p, v, budget) }); err != nil {
		return err
	}
	if p.beads && p.root != nil && b.commands.has(rewrite) {
		b.failed(rewrite, b.timeRewrite(p, budget))
	}
	if len(b.chosenWrites(p.answers, b.crVia(viaDirect, p))) == 0 {
		return nil
	}
	if p.beads {
		if _, _, err := b.run(p.dir, b.cr(), "import-beads"); err != nil {
			return err
		}
		p.beads = false
	}
	return b.eachVia(p, func(v via) { b.timeWrites(p, v, budget) })
}

// eachVia calls use with each chosen interface. A daemon runs for all but the direct one.
func (b *bench) eachVia(p *project, use func(via)) error {
	for _, name := range []string{viaSocket, viaDaemon, viaMCP, viaDirect} {
		if !b.via.has(name) {
			continue
		}
		var err error
		if name == viaDirect {
			err = b.stop(p)
		} else if p.socket == nil {
			_, err = b.start(p)
		}
		switch {
		case err != nil:
			return err
		case name == viaSocket:
			use(socketVia(p.socket))
		case name == viaMCP:
			b.failed(p.name+" "+viaMCP, b.withMCP(p, use))
		default:
			use(b.crVia(name, p))
		}
	}
	return nil
}

func (b *bench) timeReads(p *project, v via, budget time.Duration) {
	if v.name == viaSocket {
		// Room for the largest answer, already touched, so that no call pays for growing it.
		v.wire.reply = bytes.Repeat([]byte{1}, int(2*p.size()))
	}
	for _, c := range reads(p.answers) {
		if b.commands.has(c.name) && v.has(c) {
			b.failed(p.name, b.timeRead(p, v, c, budget))
		}
	}
}

func (b *bench) timeRead(p *project, v via, c command, budget time.Duration) error {
	step, base, goal := v.step(c), b.readProgram(p), directGoal
	if c.method == "search" && v.name != viaDirect {
		// The daemon builds its text index on the second search, which is timed as a row of its own.
		if err := b.timeIndexing(p, v, c); err != nil {
			return err
		}
	}
	switch v.name {
	case viaSocket, viaMCP:
		var done func()
		base, done = b.echoOf(v.wire)
		defer done()
		goal = noGoal
		if v.name == viaSocket && (c.name == "show" || c.name == "phase last-verdict") {
			goal = socketGoal
		}
	case viaDaemon:
		// The first answer's size decides the baseline.
		step = step.primed()
		base, goal = b.emptyProgram(), smallGoal
		if len(b.output) > smallAnswer {
			base, goal = timed{viaDirect, b.crVia(viaDirect, p).step(c).run}, largeGoal
		}
	case viaDirect:
		step = step.primed()
		if cachedGoal(c) != noGoal && len(b.output) <= smallAnswer {
			base, goal = b.emptyProgram(), cachedGoal(c)
		}
	}
	m, err := b.measure(budget, manyRounds, step, base)
	if err == nil {
		b.add(m.row(goal, p.name, c.name, v.name, step.name, base.name))
	}
	return err
}

func (b *bench) timeIndexing(p *project, v via, search command) error {
	if p.indexed {
		return nil
	}
	p.indexed = true
	m, err := b.measure(0, 1, timed{"first", v.step(search).run}, timed{"second", v.step(search).run}, b.readProgram(p))
	if err == nil {
		b.add(m.row(noGoal, p.name, "first search", v.name, "first", readGo), m.row(noGoal, p.name, "second search", v.name, "second", readGo))
	}
	return err
}

func (b *bench) timeWrites(p *project, v via, budget time.Duration) {
	base, goal := b.appendHere(), noGoal
	switch v.name {
	case viaDaemon:
		base, goal = b.appendProgram(), smallGoal
	case viaDirect:
		base = b.appendProgram()
	}
	cycle := b.chosenWrites(p.answers, v)
	var steps []timed
	for _, c := range cycle {
		steps = append(steps, v.step(c), base)
	}
	m, err := b.measure(budget*time.Duration(len(cycle)), writeRounds, steps...)
	if b.failed(p.name, err) {
		return
	}
	for _, c := range cycle {
		if v.name == viaDirect {
			goal = cachedGoal(c)
		}
		if b.commands.has(c.name) {
			b.add(m.row(goal, p.name, c.name, v.name, v.key(c), base.name))
		}
	}
}

// timeRewrite times the first answer after the beads file is replaced, as bd replaces it at every change.
func (b *bench) timeRewrite(p *project, budget time.Duration) error {
	path := beadsFile(p.dir)
	data, err := os.ReadFile(path)
	if err == nil {
		_, err = b.restart("", p).run()
	}
	if err != nil {
		return err
	}
	m, err := b.measure(8*budget, manyRounds, b.readProgram(p), timed{rewrite, func() (time.Duration, error) {
		before := pair("title", p.probe.title)
		p.probe.title += "!"
		data = bytes.Replace(data, []byte(pair("id", p.probe.ID)+","+before), []byte(pair("id", p.probe.ID)+","+pair("title", p.probe.title)), 1)
		if err := errors.Join(os.WriteFile(path+".new", data, 0o666), appendTo(path+".new", nil, true), os.Rename(path+".new", path)); err != nil {
			return 0, err
		}
		return p.show().run()
	}})
	if err == nil {
		b.add(m.row(noGoal, p.name, rewrite, viaSocket, rewrite, readGo))
	}
	return errors.Join(err, b.stop(p))
}
