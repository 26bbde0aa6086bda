package test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestNoAnswerDependsOnTheOrderOfLines(t *testing.T) {
	t.Parallel()
	first := newProject(t)
	for _, command := range []string{
		"create --id e -t epic Epic", "create --parent e -t feature One", "create --parent e -t feature Two", "create --id x Blocker",
		"create --parent e.1 A -p 3", "create --parent e.1 B -p 1", "create --parent e.2 C", "create --parent e.2 D", "create --id y Last",
		"dep add y e.1.1", "dep add y e.2.1", "dep add y e.2 -t parent-child", "dep add y e.1 -t parent-child", "create --id z Waits --depends-on e",
		"comment add y Note", "dep add z x",
	} {
		first.cr(strings.Fields(command)...)
	}
	answers := func(seed uint64) (all []string) {
		p := newProject(t)
		for _, log := range []string{".crumbs/issues.jsonl", ".crumbs/deps.jsonl"} {
			lines := slices.Collect(strings.Lines(first.read(log)))
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			p.appendTo(log, strings.Join(lines, ""))
		}
		for _, command := range []string{
			"export", "tree", "graph", "graph e", "audit e", "blocked", "ready", "prime", "dep tree z", "history y", "search e",
			"close e --with-children", "close-eligible", "ready",
		} {
			all = append(all, command+":\n"+p.cr(strings.Fields(command)...))
		}
		return all
	}
	want := answers(0)
	for seed := uint64(1); seed < 4; seed++ {
		for i, got := range answers(seed) {
			if got != want[i] {
				t.Errorf("in one order, %s\nin another, %s", want[i], got)
			}
		}
	}
}
