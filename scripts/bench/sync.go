package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// syncBranch is where a generated project's events travel.
func syncBranch() string { return new(workspace.Workspace).DefaultConfig().SyncBranch }

// withRemote calls use with a project that has been synced to a bare repository.
func (b *bench) withRemote(size int, use func(p *project, remote string) error) error {
	return b.withProjects([]int{size}, false, func(ps ...*project) error {
		remote, err := b.newRepository("--bare")
		if err != nil {
			return err
		}
		defer os.RemoveAll(remote)
		if _, err := b.script(ps[0].dir,
			[]string{"git", "add", "--all"}, []string{"git", "commit", "--quiet", "--message", "Start"},
			[]string{"git", "remote", "add", "origin", remote}, []string{"git", "push", "--quiet", "origin", "main"},
			[]string{b.cr(), "sync"},
		); err != nil {
			return err
		}
		return use(ps[0], remote)
	})
}

func (b *bench) timeSync() (err error) {
	for _, size := range b.sizesOr(10_000) {
		err = errors.Join(err, b.withRemote(size, b.timeOneChange))
	}
	return errors.Join(err, b.withRemote(min(b.sizesOr(1000)[0], 1000), b.timeClones))
}

// timeOneChange compares sync with plain git, between the same two repositories.
func (b *bench) timeOneChange(p *project, remote string) error {
	plain := timed{"git fetch+push", func() (time.Duration, error) {
		err := appendTo(filepath.Join(p.dir, "lines"), []byte(event.RandomID()+"\n"), false)
		if err == nil {
			_, err = b.script(p.dir, []string{"git", "add", "lines"}, []string{"git", "commit", "--quiet", "--message", "Add a line"})
		}
		took, gitErr := b.script(p.dir, []string{"git", "fetch", "--quiet", "origin"}, []string{"git", "push", "--quiet", "origin", "main"})
		return took, errors.Join(err, gitErr)
	}}
	const what = "sync of one change"
	for _, name := range []string{viaDaemon, viaDirect} {
		err := b.stop(p)
		if name == viaDaemon {
			_, err = b.start(p)
		}
		if err != nil {
			return err
		}
		v := b.crVia(name, p)
		m, err := b.measure(20*b.budget, manyRounds, plain, timed{what, func() (time.Duration, error) {
			text := event.RandomID()
			if _, err := v.send(command{name: "comment add", args: p.probe.ID + " " + text, check: has(text)}); err != nil {
				return 0, err
			}
			took, err := v.send(command{name: "sync", check: has()})
			_, pushErr := checked(has(text))(b.run(remote, "git", "show", syncBranch()))
			return took, errors.Join(err, pushErr)
		}})
		if err != nil {
			return err
		}
		b.add(m.row(syncGoal, p.name, what, name, what, plain.name))
	}
	return nil
}

// timeClones has many clones sync a change each at the same moment, and compares that with their taking turns.
func (b *bench) timeClones(p *project, remote string) error {
	clones := make([]string, 20)
	for i := range clones {
		clones[i] = filepath.Join(p.dir, ".git", "clone"+strconv.Itoa(i)) // removed with the project
		if _, err := b.script(p.dir, []string{"git", "clone", "--quiet", remote, clones[i]}, []string{b.cr(), "-C", clones[i], "sync"}); err != nil {
			return err
		}
	}
	const what, base = "20 clones sync at once", "the same in turn"
	m, err := b.measure(0, 1,
		timed{what, func() (time.Duration, error) { return b.syncClones(p, clones, true) }},
		timed{base, func() (time.Duration, error) { return b.syncClones(p, clones, false) }})
	if err == nil {
		b.add(m.row(noGoal, p.name, what, viaDirect, what, base))
	}
	return err
}

func (b *bench) syncClones(p *project, clones []string, together bool) (time.Duration, error) {
	texts := make([]string, len(clones))
	for i, clone := range clones {
		texts[i] = event.RandomID()
		if _, _, err := b.run(clone, b.cr(), "comment", "add", p.probe.ID, texts[i]); err != nil {
			return 0, err
		}
	}
	var group sync.WaitGroup
	errs := make([]error, len(clones))
	began := time.Now()
	for i, clone := range clones {
		group.Go(func() {
			if out, err := b.command(b.ctx, clone, b.cr(), "sync").CombinedOutput(); err != nil {
				errs[i] = fmt.Errorf("clone %d: %w: %.200s", i, err, out)
			}
		})
		if !together {
			group.Wait()
		}
	}
	group.Wait()
	took := time.Since(began)
	_, _, err := b.run(p.dir, b.cr(), "sync")
	_, lost := checked(has(texts...))(b.run(p.dir, b.cr(), "comment", "list", p.probe.ID, "--json"))
	return took, errors.Join(append(errs, err, lost)...)
}
