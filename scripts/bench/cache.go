package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cachedGoal is the goal that a command has with no daemon because of the cache, if it has one.
func cachedGoal(c command) goal {
	switch c.name {
	case "show", "phase last-verdict", "next" + asText, "ready --limit 10", "stats":
		return cachedSmallGoal
	case "ready --epic", "prime", "stuck", "log --since 1h":
		return cachedWiderGoal
	case "create", "claim", "phase complete", "comment add", "close":
		return cachedWriteGoal
	}
	return noGoal
}

// timeCache times building the cache, and the commands that have a goal with it at the size that no other section times.
func (b *bench) timeCache() (err error) {
	sizes := b.sizesOr(10_000, 100_000)
	if b.million {
		sizes = append(slices.Clone(sizes), 1_000_000)
	}
	var last row
	for _, size := range sizes {
		err = errors.Join(err, b.withProjects([]int{size}, false, func(ps ...*project) error {
			p := ps[0]
			built, err := b.timeBuild(p)
			if err != nil {
				return err
			}
			b.add(built)
			if last.Value > 0 && b.sizes == nil {
				b.add(row{Goal: growthGoal, Project: p.name, What: built.What, Via: viaDirect, Value: built.Value, Baseline: "at " + last.Project, Base: last.Value})
			}
			last = built
			return errors.Join(b.weighCached(p), b.timeMillion(p))
		}))
	}
	return err
}

// timeBuild gives how much longer a command takes that has to build the cache.
func (b *bench) timeBuild(p *project) (row, error) {
	stats := func(setting string) (time.Duration, error) {
		return checked(findRead(p.answers, "stats").check)(b.run(p.dir, "CRUMBS_NO_DAEMON=1", "CRUMBS_CACHE="+setting, b.cr(), "stats", "--json"))
	}
	m, err := b.measure(40*b.budget, 5, timed{"full load", func() (time.Duration, error) { return stats("never") }}, timed{"both", func() (time.Duration, error) {
		os.RemoveAll(filepath.Join(p.dir, ".git", "crumbs-cache"))
		return stats("")
	}})
	return row{Goal: buildGoal, Project: p.name, What: "building the cache", Via: viaDirect, Value: m["both"] - m["full load"], Baseline: "full load", Base: m["full load"]}, err
}

// weighCached adds the peak memory of each read that has a goal with the cache.
func (b *bench) weighCached(p *project) error {
	for _, c := range reads(p.answers) {
		if cachedGoal(c) == noGoal || runtime.GOOS != "linux" {
			continue
		}
		out, _, err := b.run(p.dir, slices.Concat([]string{"CRUMBS_NO_DAEMON=1", b.path("peak"), b.cr()}, c.words())...)
		kib, parseErr := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		if err = errors.Join(err, parseErr); err != nil {
			return err
		}
		b.add(row{Goal: cachedMemoryGoal, Project: p.name, What: "memory of " + c.name, Via: viaDirect, Bytes: true, Value: kib * 1024, Baseline: "allowed", Base: 30e6})
	}
	return nil
}

func (b *bench) timeMillion(p *project) error {
	if p.total < 1_000_000 {
		return nil
	}
	chosen := b.commands
	defer func() { b.commands = chosen }()
	b.commands = names(slices.DeleteFunc(slices.Concat(reads(p.answers), writes(p.answers)), func(c command) bool { return cachedGoal(c) == noGoal }), func(c command) string { return c.name })
	v := b.crVia(viaDirect, p)
	b.timeReads(p, v, b.budget)
	b.timeWrites(p, v, b.budget)
	return nil
}
