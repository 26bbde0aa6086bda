package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// timed is something to time. Run does its own timing, so that it can prepare and check outside it.
type timed struct {
	name string
	run  func() (time.Duration, error)
}

// primed runs the step now, and gives that outcome as its first.
func (t timed) primed() timed {
	took, err := t.run()
	first := true
	return timed{t.name, func() (time.Duration, error) {
		if first {
			first = false
			return took, err
		}
		return t.run()
	}}
}

// medians are in seconds, by name.
type medians map[string]float64

// measure runs all the steps in turn, round after round, so that a change in the
// machine's speed falls on all alike. Steps that share a name share a median.
// It stops after the given rounds, or when the budget is spent and it has three,
// or when it is five times over the budget.
func (b *bench) measure(budget time.Duration, rounds int, steps ...timed) (medians, error) {
	samples := map[string][]time.Duration{}
	began, counted := time.Now(), time.Duration(0) // a primed step has spent its time before we began
	for round := 1; ; round++ {
		for _, step := range steps {
			took, err := step.run()
			if err = errors.Join(err, b.ctx.Err()); err != nil {
				return nil, fmt.Errorf("%s: %w", step.name, err)
			}
			samples[step.name], counted = append(samples[step.name], took), counted+took
		}
		if spent := max(time.Since(began), counted); round == rounds || spent > budget && round >= 3 || spent > 5*budget {
			break
		}
	}
	m := medians{}
	for name, all := range samples {
		m[name] = quantile(all, 0.5)
	}
	return m, nil
}

// manyRounds is enough for any median.
const manyRounds = 2000

// quantile is in seconds. Between two samples it takes the lower, since the first of few is cold.
func quantile(samples []time.Duration, q float64) float64 {
	slices.Sort(samples)
	return samples[int(q*float64(len(samples)-1))].Seconds()
}

// The names of the baselines.
const (
	emptyGo  = "empty Go"
	appendGo = "Go append+fsync"
	readGo   = "Go reading logs"
	bareEcho = "bare echo"
	bareSync = "append+fsync"
)

// program times a program that must succeed.
func (b *bench) program(name, dir string, args ...string) timed {
	return timed{name, func() (time.Duration, error) { return b.script(dir, args) }}
}

func (b *bench) emptyProgram() timed { return b.program(emptyGo, b.dir, b.path("empty")) }

// eventSize is about that of the line that a claim or a close writes.
const eventSize = 220

func (b *bench) appendProgram() timed {
	return b.program(appendGo, b.dir, b.path("appendline"), b.path("appended"), strings.Repeat("x", eventSize))
}

func (b *bench) readProgram(p *project) timed {
	return b.program(readGo, p.dir, append([]string{b.path("readlogs")}, p.files()...)...)
}

// appendHere is the baseline of a write that starts no program.
func (b *bench) appendHere() timed {
	line := []byte(strings.Repeat("x", eventSize) + "\n")
	return timed{bareSync, func() (time.Duration, error) {
		began := time.Now()
		err := appendTo(b.path("appended"), line, true)
		return time.Since(began), err
	}}
}

func appendTo(path string, line []byte, sync bool) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.Write(line); err == nil && sync {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
