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
	return b.withProjects(sizes, false, func(ps ...*project) error {
		for _, c := range []string{"show", "ready", daemonStart} {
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
			b.compareSizes(ps, "show", func(p *project) (string, timed) { return viaSocket, p.show() }),
			b.compareSizes(ps, "ready", func(p *project) (string, timed) {
				return viaDaemon, b.crVia(viaDaemon, p).step(findRead(p.answers, "ready"))
			}))
	})
}

func findRead(a *answers, name string) command {
	all := reads(a)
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
