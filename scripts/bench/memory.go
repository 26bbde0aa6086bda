package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// procValue returns what follows "key:" in a file under /proc.
func procValue(path, key string) string {
	data, _ := os.ReadFile(path) // a system without the file has no such value
	for line := range strings.Lines(string(data)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func procBytes(path, key string) (kB float64) {
	_, _ = fmt.Sscan(procValue(path, key), &kB)
	return kB * 1024
}

// resident is the daemon's memory in bytes, mapped files included.
func (p *project) resident() float64 {
	return procBytes(fmt.Sprintf("/proc/%d/status", *p.daemon.PID), "VmRSS")
}

// cpu is the seconds for which the daemon's threads have run.
func (p *project) cpu() (seconds float64) {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", *p.daemon.PID)) // the pattern is sound
	for _, path := range paths {
		var ns float64
		data, _ := os.ReadFile(path) // a thread may end
		_, _ = fmt.Sscan(string(data), &ns)
		seconds += ns / 1e9
	}
	return seconds
}

// settling is how long a small daemon takes to return memory.
const settling = 1500 * time.Millisecond

// addMemory records the daemon's memory, once it has had time to return what a load or a large answer took.
func (b *bench) addMemory(p *project, what string) {
	if runtime.GOOS == "linux" {
		time.Sleep(settling + time.Duration(p.size()/1e9*float64(2*time.Second)))
		b.add(row{Goal: memoryGoal, Project: p.name, What: what, Via: viaDaemon, Bytes: true, Value: p.resident(), Baseline: "2× logs + 20 MB", Base: 2*p.size() + 20e6})
	}
}

func (b *bench) watchMemory() error {
	if runtime.GOOS != "linux" {
		b.note("Memory was skipped: it is read from Linux's /proc.")
		return nil
	}
	sizes := b.sizesOr(100, 10_000, 100_000)
	return errors.Join(b.watchReads(sizes), b.withDaemons(b.sizesOr(10_000), b.watchFilters), b.withProjects(b.sizesOr(10_000), true, b.watchRewrites))
}

func (b *bench) watchReads(sizes []int) error {
	return b.withDaemons(sizes, func(p *project) error {
		b.addMemory(p, "memory at start")
		for _, c := range slices.Repeat(reads(p.answers), 2) {
			if v := socketVia(p.socket); v.has(c) {
				if _, err := v.step(c).run(); err != nil {
					return err
				}
			}
		}
		b.addMemory(p, "memory after every read")
		peak := procBytes(fmt.Sprintf("/proc/%d/status", *p.daemon.PID), "VmHWM")
		if p.total >= headlineSize { // below that the program outweighs the logs
			b.add(row{Goal: peakGoal, Project: p.name, What: "peak, in the largest answers", Via: viaDaemon, Bytes: true, Value: peak, Baseline: "logs", Base: p.size()})
		}
		if p.total == sizes[len(sizes)-1] {
			b.watchIdle(p)
		}
		if p.total == sizes[len(sizes)/2] {
			return b.watchRequests(p)
		}
		return nil
	})
}

// watchFilters compares the CPU time of a write while clients wait on a filter each with that while they all wait on one.
func (b *bench) watchFilters(p *project) error {
	const waiters, writes = 100, 20
	cost := func(filters int) (float64, error) {
		for i := range waiters {
			w, err := dial(p.daemon.Socket)
			if err != nil {
				return 0, err
			}
			defer w.close()
			if _, err := w.Write(rpcRequest("wait", fmt.Sprintf(`{"ready":true,"label":["none-%d"]}`, i%filters))); err != nil {
				return 0, err
			}
		}
		time.Sleep(time.Second)
		before := p.cpu()
		for range writes {
			if _, _, err := p.socket.call("create", `{"title":"Scratch"}`); err != nil {
				return 0, err
			}
			time.Sleep(readerPace)
		}
		return (p.cpu() - before) / writes, nil
	}
	one, err := cost(1)
	time.Sleep(2 * time.Second) // the daemon notices that those clients have gone
	many, manyErr := cost(waiters)
	if err := errors.Join(err, manyErr); err != nil {
		return err
	}
	b.add(row{Goal: filtersGoal, Project: p.name, What: fmt.Sprintf("CPU of a write, %d filters awaited", waiters), Via: viaDaemon, Value: many, Baseline: "one filter", Base: one})
	return nil
}

// watchRewrites changes a twentieth of a beads file's titles again and again, as bd would.
func (b *bench) watchRewrites(ps ...*project) error {
	const rewrites = 40
	for _, p := range ps {
		data, err := os.ReadFile(beadsFile(p.dir))
		if err == nil {
			_, err = b.start(p)
		}
		if err != nil {
			return err
		}
		time.Sleep(settling)
		before := p.resident()
		lines, random := slices.Collect(bytes.Lines(data)), rand.New(rand.NewPCG(1, 1))
		for round := 0; round < rewrites && err == nil; round++ {
			for range len(lines) / 20 {
				i := random.IntN(len(lines))
				lines[i] = bytes.Replace(lines[i], []byte(`"title":"`), []byte(`"title":"+`), 1)
			}
			err = os.WriteFile(beadsFile(p.dir), slices.Concat(lines...), 0o666)
			if err == nil {
				_, _, err = p.socket.call("stats", "{}")
			}
		}
		if err != nil {
			return err
		}
		time.Sleep(settling)
		b.add(row{Goal: rewriteGoal, Project: p.name, What: fmt.Sprintf("memory after %d rewrites of .beads", rewrites), Via: viaDaemon, Bytes: true, Value: p.resident(), Baseline: "at start", Base: before})
	}
	return nil
}

func (b *bench) watchIdle(p *project) {
	// Two of the watcher's slow polls fall in the span. The pause lets the last request's collection end.
	const span = 4 * time.Second
	time.Sleep(2 * time.Second)
	before := p.cpu()
	time.Sleep(span)
	b.add(row{Goal: idleGoal, Project: p.name, What: "CPU when idle", Via: viaDaemon, Value: p.cpu() - before, Baseline: "time passed", Base: span.Seconds()})
	b.addMemory(p, "memory when idle")
}

// watchRequests compares a new daemon's peak memory in the last quarter of many requests with that in the first.
func (b *bench) watchRequests(p *project) error {
	if _, err := b.restart("", p).run(); err != nil {
		return err
	}
	time.Sleep(time.Second) // what the load took must not count as the start
	const batch = 100
	small := slices.DeleteFunc(reads(p.answers), func(c command) bool {
		return !slices.Contains([]string{"show", "phase last-verdict", "progress", "stats", "dep list"}, c.name)
	})
	var peaks [4]float64
	batches := max(b.requests/batch, len(peaks))
	for i := range batches {
		// One request is checked, and the rest are sent without waiting and must get the same answer.
		_, err := socketVia(p.socket).step(small[i%len(small)]).run()
		reply := bytes.Clone(p.socket.reply)
		if err == nil {
			_, err = p.socket.Write(bytes.Repeat(p.socket.request, batch-1))
		}
		for left := batch - 1; left > 0 && err == nil; left-- {
			err = errors.Join(p.socket.read(), same(p.socket.reply, reply), b.ctx.Err())
		}
		if err != nil {
			return err
		}
		quarter := &peaks[len(peaks)*i/batches]
		*quarter = max(*quarter, p.resident())
	}
	what := "memory, " + thousands(batches*batch) + " requests"
	b.add(row{Goal: flatGoal, Project: p.name, What: what, Via: viaDaemon, Bytes: true, Value: peaks[3], Baseline: "first quarter", Base: peaks[0]})
	b.addMemory(p, "memory after the requests")
	return nil
}
