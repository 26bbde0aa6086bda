package main

import (
	"os"
	"time"
)

func (b *bench) timeImport() error {
	return b.withProjects(b.sizesOr(10_000, 100_000), true, func(ps ...*project) error {
		const what = "import-beads"
		var steps []timed
		for _, p := range ps {
			steps = append(steps, timed{"cat " + p.name, func() (time.Duration, error) {
				cat := b.command(b.ctx, p.dir, "cat", beadsFile(p.dir)) // to the null device, so that it only reads
				began := time.Now()
				err := cat.Run()
				return time.Since(began), err
			}}, timed{"at " + p.name, func() (time.Duration, error) { return b.importAfresh(p) }})
		}
		m, err := b.measure(40*b.budget, manyRounds, steps...)
		for i := 0; i < len(ps) && err == nil; i++ {
			name := ps[i].name
			b.add(m.row(importGoal, name, what, viaDirect, "at "+name, "cat "+name))
			if i > 0 && ps[i].total == 10*ps[i-1].total {
				b.add(m.row(growthGoal, name, what, viaDirect, "at "+name, "at "+ps[i-1].name))
			}
		}
		return err
	})
}

// importAfresh imports the project's beads file into a new repository.
func (b *bench) importAfresh(p *project) (time.Duration, error) {
	dir, err := b.newRepository()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	_, took, err := b.run(dir, b.cr(), "import-beads", beadsFile(p.dir))
	if err == nil {
		_, err = b.crVia(viaDirect, &project{dir: dir}).step(findRead(p.answers, "ready")).run()
	}
	return took, err
}
