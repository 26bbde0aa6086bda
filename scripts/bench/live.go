package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// appendOutside adds a phase record to the probe as another program would, with
// no ids but the issue's. It returns when it began, and a check that sees the record.
func appendOutside(p *project) (time.Time, check, error) {
	p.probe.phases++
	summary := fmt.Sprint("outside ", p.probe.phases)
	line := fmt.Appendf(nil, `{"issue_id":%q,"phase":"serve","status":"completed","attempt":%d,"timestamp":%s,"payload":{"verdict":"approved","summary":%q}}`+"\n",
		p.probe.ID, p.probe.phases, marshal(event.At(time.Now())), summary)
	began := time.Now()
	return began, has(pair("summary", summary)), appendTo(logFiles(p.dir)[event.Phases], line, false)
}

// appendComment adds a line to the largest log as another program would, and returns the comment.
func appendComment(p *project) (began time.Time, text string, err error) {
	p.probe.comments++
	text = fmt.Sprint("outside ", p.probe.comments)
	line := fmt.Appendf(nil, `{"event_type":"comment","id":%q,"updated_at":%s,"text":%q}`+"\n", p.probe.ID, marshal(event.At(time.Now())), text)
	return time.Now(), text, appendTo(logFiles(p.dir)[event.Issues], line, false)
}

// timeAppend compares the cost of one event in the smallest project and in the others.
func (b *bench) timeAppend() error {
	return b.withProjects(b.sizesOr(100, 100_000), false, func(ps ...*project) error {
		for _, p := range ps {
			if _, err := b.start(p); err != nil {
				return err
			}
		}
		for _, kind := range []struct {
			name string
			run  func(*project) (time.Duration, error)
		}{{"our event", ownEvent}, {"outside phase record", outsidePhase}, {"outside comment", outsideComment}} {
			var steps []timed
			for _, p := range ps {
				steps = append(steps, timed{"at " + p.name, func() (time.Duration, error) { return kind.run(p) }})
			}
			m, err := b.measure(10*b.budget, 200, steps...)
			if err != nil {
				return err
			}
			for i := 1; i < len(ps); i++ {
				b.add(m.row(appendGoal, ps[i].name, kind.name, viaSocket, steps[i].name, steps[0].name))
			}
		}
		return nil
	})
}

func ownEvent(p *project) (time.Duration, error) {
	notes := pair("notes", event.RandomID())
	return checked(has(notes))(p.socket.call("update", "{"+pair("id", p.root.ID)+","+notes+"}"))
}

// outsidePhase times an append and the first answer that holds it.
func outsidePhase(p *project) (time.Duration, error) {
	began, seen, err := appendOutside(p)
	appending := time.Since(began)
	took, callErr := checked(seen)(p.socket.call("phase.last_verdict", idParams(p.probe.ID)))
	return appending + took, errors.Join(err, callErr)
}

func outsideComment(p *project) (time.Duration, error) {
	began, text, err := appendComment(p)
	appending := time.Since(began)
	took, callErr := checked(has(pair("text", text)))(p.socket.call("comment.list", idParams(p.probe.ID)))
	return appending + took, errors.Join(err, callErr)
}

// timeNotify times an outside append up to a subscriber's notification. No query prompts the daemon to look.
func (b *bench) timeNotify() error {
	return b.withDaemons(b.sizesOr(100, 10_000, 100_000), func(p *project) error {
		subscriber, err := dial(p.daemon.Socket)
		if err != nil {
			return err
		}
		defer subscriber.close()
		if _, _, err := subscriber.call("subscribe", "{}"); err != nil {
			return err
		}
		// The appends go to another issue than the one shown, which would otherwise grow.
		other := &project{dir: p.dir, answers: &answers{probe: p.root}}
		const what = "append to notification"
		show := timed{"socket show", p.show().run}
		m, err := b.measure(10*b.budget, 200, show, show, show, timed{what, func() (time.Duration, error) {
			began, _, err := appendOutside(other)
			if err == nil {
				err = subscriber.read()
			}
			return checked(has(pair("ids", []string{p.root.ID})))(subscriber.reply, time.Since(began), err)
		}})
		if err == nil {
			b.add(m.row(notifyGoal, p.name, what, viaSocket, what, show.name))
		}
		return err
	})
}

// The load: each connection asks at this pace, while one writer writes at its own.
const (
	connections = 200
	readerPace  = 50 * time.Millisecond
	writerPace  = 10 * time.Millisecond
)

func (b *bench) timeLoad() error {
	return errors.Join(b.timeCrowd(), b.withDaemons(b.sizesOr(100_000), b.timeStalls))
}

func (b *bench) timeCrowd() error {
	return b.withDaemons(b.sizesOr(10_000), func(p *project) error {
		request, reply := p.socket.request, bytes.Clone(p.socket.reply) // those of the show that start checked
		var shows, echoes []time.Duration
		for range 2 {
			show, err := b.underLoad(p, request, reply, func() (*wire, error) { return dial(p.daemon.Socket) })
			echo, echoErr := b.underLoad(p, request, reply, func() (*wire, error) { return b.dialEcho(reply) })
			if err := errors.Join(err, echoErr); err != nil {
				return err
			}
			shows, echoes = append(shows, show...), append(echoes, echo...)
		}
		for _, q := range []float64{0.5, 0.99} {
			what := fmt.Sprintf("show, %d connections, p%.0f", connections, 100*q)
			b.add(row{Project: p.name, What: what, Via: viaSocket, Value: quantile(shows, q), Baseline: bareEcho, Base: quantile(echoes, q)})
		}
		return nil
	})
}

// underLoad returns the time of every request that many connections made, while the daemon took steady writes.
func (b *bench) underLoad(p *project, request, reply []byte, connect func() (*wire, error)) ([]time.Duration, error) {
	wires := make([]*wire, connections)
	for i := range wires {
		var err error
		wires[i], err = connect()
		if err != nil {
			return nil, err
		}
		defer wires[i].close()
	}
	var group sync.WaitGroup
	samples, errs := make([][]time.Duration, connections), make([]error, connections+1)
	began, span := time.Now(), 10*b.budget
	paced := func(i int, pace time.Duration, act func() error) {
		for due := pace * time.Duration(i) / connections; due < max(span, pace) && errs[i] == nil; due += pace {
			time.Sleep(time.Until(began.Add(due)))
			errs[i] = act()
		}
	}
	for i, w := range wires {
		group.Go(func() {
			paced(i, readerPace, func() error {
				took, err := w.exchange(request)
				samples[i] = append(samples[i], took)
				return errors.Join(err, same(w.reply, reply))
			})
		})
	}
	paced(connections, writerPace, func() error {
		_, err := checked(has(pair("status", crumb.Open)))(p.socket.call("create", `{"title":"Scratch"}`))
		return err
	})
	group.Wait()
	return slices.Concat(samples...), errors.Join(slices.CompactFunc(errs, func(a, b error) bool { return (a == nil) == (b == nil) })...)
}

// timeStalls compares the slowest write and read beside a slow query with that query.
func (b *bench) timeStalls(p *project) error {
	slow, err := dial(p.daemon.Socket)
	if err != nil {
		return err
	}
	defer slow.close()
	for _, q := range []struct{ name, method, params string }{
		{"the first search", "search", `{"words":["unheard-of"]}`},
		{"the text index", "search", `{"words":["unheard-of"]}`},
		{"list --all", "list", `{"all":true}`},
		{"export", "export", `{}`},
		{"audit", "audit", `{"scope":"full"}`},
		{"the whole log", "log", `{"limit":0}`},
		{"a dry run", "update", "{" + pair("id", p.root.ID) + `,"notes":"tried","dry_run":true}`},
	} {
		var took, worst time.Duration
		answered := make(chan error, 1)
		go func() {
			var err error
			_, took, err = slow.call(q.method, q.params)
			answered <- err
		}()
		for first := true; first || len(answered) == 0; first = false {
			time.Sleep(writerPace)
			wrote, err := checked(has(pair("status", crumb.Open)))(p.socket.call("create", `{"title":"Scratch"}`))
			read, readErr := p.show().run()
			if err := errors.Join(err, readErr); err != nil {
				return err
			}
			worst = max(worst, wrote+read)
		}
		if err := <-answered; err != nil {
			return err
		}
		b.add(row{Goal: stallGoal, Project: p.name, What: "write and read beside " + q.name, Via: viaSocket, Value: worst.Seconds(), Baseline: "that query", Base: took.Seconds()})
	}
	return nil
}

func same(got, want []byte) error {
	if !bytes.Equal(got, want) {
		return fmt.Errorf("the answer changed to %.200s", got)
	}
	return nil
}
