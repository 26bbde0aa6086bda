package main

import (
	"errors"
	"runtime"
	"slices"
)

// timeGrowth compares each size of project with the one before it.
func (b *bench) timeGrowth() error {
	sizes := b.sizesOr(10_000, 100_000)
	if b.million {
		sizes = append(slices.Clone(sizes), 1_000_000)
	}
	return errors.Join(b.timeRealisticGrowth(sizes), b.timeChainGrowth(b.sizesOr(10_000, 100_000)))
}

func (b *bench) timeRealisticGrowth(sizes []int) error {
	return b.withProjects(sizes, false, func(ps ...*project) error {
		for _, c := range []string{"ready", daemonStart} {
			err := b.compareSizes(ps, c, func(p *project) (string, timed) {
				if c == daemonStart {
					return viaDaemon, b.restart(c, p)
				}
				return viaDirect, b.crVia(viaDirect, p).step(findRead(p.answers, c))
			})
			if err != nil {
				return err
			}
		}
		for i, p := range ps[1:] {
			if runtime.GOOS == "linux" {
				b.add(row{Goal: growthGoal, Project: p.name, What: "memory at start", Via: viaDaemon, Bytes: true, Value: p.resident(), Baseline: "at " + ps[i].name, Base: ps[i].resident()})
			}
		}
		b.addMemory(ps[len(ps)-1], "memory at start")
		return errors.Join(
			b.timeSurveys(ps),
			b.compareSizes(ps, "show", func(p *project) (string, timed) { return viaSocket, p.show() }),
			b.compareSizes(ps, "ready", func(p *project) (string, timed) {
				return viaDaemon, b.crVia(viaDaemon, p).step(findRead(p.answers, "ready"))
			}))
	})
}

func (b *bench) timeSurveys(ps []*project) error {
	for _, p := range ps {
		for _, c := range surveys(p.answers) {
			step, base := b.crVia(viaDaemon, p).step(c).primed(), b.emptyProgram()
			m, err := b.measure(8*b.budget, manyRounds, step, base)
			if err != nil {
				return err
			}
			g := surveyGoal
			if p.total > 100_000 || c.name != weekReport && c.name != byImpact {
				g = noGoal
			}
			b.add(m.row(g, p.name, c.name, viaDaemon, step.name, base.name))
		}
	}
	return nil
}

// timeChainGrowth times the reads that walk the whole of a chain.
func (b *bench) timeChainGrowth(sizes []int) (err error) {
	var ps []*project
	for _, size := range sizes {
		p, err := b.newProject("chain", size, false)
		if err != nil {
			return err
		}
		defer b.remove(p)
		if _, err := b.start(p); err != nil {
			return err
		}
		ps = append(ps, p)
	}
	for _, name := range []string{"blockers", byImpact} {
		err = errors.Join(err, b.compareSizes(ps, name, func(p *project) (string, timed) {
			return viaDaemon, b.crVia(viaDaemon, p).step(findRead(p.answers, name))
		}))
	}
	return err
}

func findRead(a *answers, name string) command {
	all := append(reads(a), surveys(a)...)
	return all[slices.IndexFunc(all, func(c command) bool { return c.name == name })]
}

// compareSizes times one thing in each project, and compares it with the same in the project before.
func (b *bench) compareSizes(ps []*project, what string, step func(*project) (via string, _ timed)) error {
	var via string
	steps := make([]timed, len(ps))
	for i, p := range ps {
		via, steps[i] = step(p)
		steps[i].name = "at " + p.name
	}
	m, err := b.measure(8*b.budget, manyRounds, steps...)
	for i := 1; i < len(ps) && err == nil; i++ {
		g := growthGoal
		if ps[i].total != 10*ps[i-1].total {
			g = noGoal
		}
		b.add(m.row(g, ps[i].name, what, via, steps[i].name, steps[i-1].name))
	}
	return err
}
