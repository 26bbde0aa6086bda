package render

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Live shows a run as it goes. What has happened scrolls by, and on a terminal a line for each worker stays beneath it.
type Live struct {
	file   *os.File
	asJSON bool
	// redraws is set on a terminal that can move its cursor.
	redraws bool
	closed  chan struct{}

	mu sync.Mutex
	// workers has what each is doing, and drawn counts their lines on the screen.
	workers map[int]runner.Event
	drawn   int
	warned  map[crumb.Warning]bool
	// idWidth is that of the longest id so far, within reason, so that titles line up.
	idWidth int
}

// NewLive starts a display. Close ends it.
func NewLive(f *os.File, asJSON bool) *Live {
	l := &Live{file: f, asJSON: asJSON, closed: make(chan struct{}), workers: map[int]runner.Event{}, warned: map[crumb.Warning]bool{}}
	l.redraws = !asJSON && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
	go func() {
		for ticks := time.Tick(time.Second); l.redraws; {
			select {
			case <-ticks:
				l.update(func(*Printer) {})
			case <-l.closed:
				return
			}
		}
	}()
	return l
}

// Close takes the workers' lines away.
func (l *Live) Close() {
	close(l.closed)
	l.update(func(*Printer) { clear(l.workers) })
}

// Warn prints a warning, once: a run makes the same calls all night.
func (l *Live) Warn(w crumb.Warning) {
	l.update(func(p *Printer) {
		if !l.warned[w] {
			l.warned[w] = true
			_ = p.Flush()
			Complain(os.Stderr, w.Message, w.Hint)
		}
	})
}

// Show prints an event.
func (l *Live) Show(e runner.Event) {
	l.update(func(p *Printer) {
		l.idWidth = max(l.idWidth, min(width(e.Issue), 24))
		if e.Worker > 0 && (e.Kind == runner.Working || e.Kind == runner.Waiting || e.Kind == runner.Idle) {
			l.workers[e.Worker] = e
		}
		switch {
		case l.asJSON:
			data, _ := codec.Marshal(e) // strings always encode
			p.JSON([][]byte{data})
		case e.Kind == runner.Idle:
		case !p.Terminal:
			p.Fields(p.when(e.At), string(e.Kind), e.Issue, e.Phase, cmp.Or(e.Message, e.Commit, e.Title))
		case e.Kind != runner.Working || !l.redraws:
			p.runEvent(e, l.idWidth)
		}
	})
}

// update erases the workers' lines, lets above add to what is above them, and draws them again.
// The printer is new each time, since the terminal may have another size by now.
func (l *Live) update(above func(*Printer)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := New(l.file)
	defer func() { _ = p.Flush() }() // the work goes on with nobody looking
	if l.drawn > 0 {
		p.write("\r\x1b[" + strconv.Itoa(l.drawn) + "A\x1b[J")
	}
	above(p)
	l.drawn = 0
	if !l.redraws {
		return
	}
	_, height, _ := term.GetSize(int(l.file.Fd()))
	numbers := slices.Sorted(maps.Keys(l.workers))
	// Lines that have scrolled off the screen could not be erased.
	numbers = numbers[:min(len(numbers), max(1, cmp.Or(height, 24)-3))]
	for i, number := range numbers {
		if i == 0 {
			p.line()
			l.drawn++
		}
		p.worker(l.workers[number], l.idWidth)
		l.drawn++
	}
}

func (p *Printer) worker(e runner.Event, idWidth int) {
	lead := cell{dim.f("%2d ", e.Worker)}
	step, text := e.Phase, e.Title
	if e.Attempt > 1 {
		step += " #" + strconv.Itoa(e.Attempt)
	}
	switch e.Kind {
	case runner.Idle:
		p.line(append(lead, dim.of("idle"))...)
		return
	case runner.Waiting:
		step, text = "waiting", e.Message
	default:
	}
	lead = append(lead, yellow.f("%-9s", truncate(step, 14)), dim.f(" %6s  ", elapsed(p.now.Sub(e.At))))
	if e.Issue != "" {
		lead = append(lead, cyan.f("%-*s  ", idWidth, e.Issue))
	}
	// A line that wraps would be counted as one, and not be erased.
	if room := p.width - 1 - lead.width(); room > 0 {
		p.line(append(lead, plain.of(truncate(CleanLine(text), room)))...)
	} else {
		p.line(dim.f("%2d ", e.Worker), yellow.of(truncate(step, p.width-4)))
	}
}

func (p *Printer) runEvent(e runner.Event, idWidth int) {
	sign, text, whole := dim.of("·"), plain.of(e.Message), true
	switch e.Kind {
	case runner.Landed:
		sign, text, whole = green.of("✓"), plain.of(e.Title), false
	case runner.Stuck:
		sign, text = boldRed.of("!"), red.of("stuck: "+e.Message)
	case runner.Failed:
		sign, text, whole = red.of("✗"), dim.of(e.Phase+": "+e.Message), false
	case runner.PassedOver, runner.Waiting:
		sign = yellow.of("…")
	case runner.Completed:
		if e.Message != string(crumb.NeedsChanges) {
			return
		}
		sign, text = yellow.of("↻"), dim.of(e.Phase+" asks for changes")
	case runner.Working:
		text = dim.of(e.Phase)
	default:
	}
	cells := []cell{{dim.of(e.At.Local().Format("15:04 ")), sign, cyan.f(" %-*s", idWidth, e.Issue)}}
	p.table("", []row{{cells: cells, text: text, whole: whole}})
}

// elapsed is a time in its two largest units.
func elapsed(d time.Duration) string {
	switch seconds := int(max(d, 0).Seconds()); {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}
