package main

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The interfaces.
const (
	viaSocket = "socket"
	viaDaemon = "daemon"
	viaDirect = "direct"
	viaMCP    = "mcp"
)

func vias() []string { return []string{viaSocket, viaDaemon, viaDirect, viaMCP} }

// via is a way to reach a tracker.
type via struct {
	name string
	has  func(command) bool
	// send runs a command and checks its answer.
	send func(command) (time.Duration, error)
	// wire is set if the commands travel on one.
	wire *wire
}

// key names the median of c through v.
func (v via) key(c command) string { return v.name + " " + c.name }

func (v via) step(c command) timed {
	return timed{v.key(c), func() (time.Duration, error) {
		c := c
		if c.scratch != nil {
			fill := strings.NewReplacer("NEW", *c.scratch).Replace
			c.args, c.params, c.bd = fill(c.args), fill(c.params), fill(c.bd)
		}
		return v.send(c)
	}}
}

// checked turns what a call returns into its time, or into what was wrong with it.
func checked(ok check) func([]byte, time.Duration, error) (time.Duration, error) {
	return func(out []byte, took time.Duration, err error) (time.Duration, error) {
		if err == nil {
			err = ok(out)
		}
		return took, err
	}
}

func socketVia(w *wire) via {
	return via{name: viaSocket, wire: w, has: func(c command) bool { return c.method != "" }, send: func(c command) (time.Duration, error) {
		return checked(c.check)(w.call(c.method, cmp.Or(c.params, "{}")))
	}}
}

// crVia runs cr, which is made to fail rather than take the other path.
func (b *bench) crVia(name string, p *project) via {
	start := []string{"CRUMBS_DAEMON=require", b.cr()}
	if name == viaDirect {
		start[0] = "CRUMBS_NO_DAEMON=1"
		_, _, _ = b.run(p.dir, append(start, "stats")...) // so that no row pays for building the cache; the rows report a failure
	}
	return via{name: name, has: func(command) bool { return true }, send: func(c command) (time.Duration, error) {
		return checked(c.check)(b.run(p.dir, slices.Concat(start, c.words())...))
	}}
}

// words are cr's arguments.
func (c command) words() []string {
	line, text := strings.CutSuffix(c.name, asText)
	line += " " + c.args
	if !text {
		line += " --json"
	}
	return strings.Fields(line)
}

func (v via) steps(commands []command) (steps []timed) {
	for _, c := range commands {
		steps = append(steps, v.step(c))
	}
	return steps
}
