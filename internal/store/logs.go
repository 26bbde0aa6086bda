package store

import (
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// logs is the source for a store's own three files.
type logs struct {
	ws      *workspace.Workspace
	tails   [event.LogCount]*jsonl.Tail
	loader  Loader
	damaged []Damage
	// unchecked is set when an append was taken on trust, until the whole file is checked.
	unchecked bool
}

func newLogs(ws *workspace.Workspace) *logs {
	l := &logs{ws: ws}
	for log := range event.LogCount {
		l.tails[log] = jsonl.NewTail(ws.Log(log))
	}
	return l
}

// moved reports whether a spare has begun or ceased to stand in for a log.
func (l *logs) moved() bool {
	for log := range event.LogCount {
		if l.tails[log].Path != l.ws.Log(log) {
			return true
		}
	}
	return false
}

// seenBy reports whether the files just read are those that were gathered into. If not, the index must not be served.
func (l *logs) seenBy(keeper *copies.Keeper) bool {
	for log := range event.LogCount {
		if !keeper.Saw(log, l.tails[log].Stamp()) {
			return false
		}
	}
	return true
}

func (l *logs) Fresh() bool {
	if slices.ContainsFunc(l.tails[:], func(tail *jsonl.Tail) bool { return !tail.Fresh() }) {
		return false
	}
	// With no log to vanish, only the folder can show that the store has gone.
	return l.tails[event.Issues].Stamp().Exists() || l.ws.HasStore()
}

func (l *logs) Size() (size int64) {
	for log := range event.LogCount {
		stamp, _ := jsonl.Stat(l.ws.Log(log)) // update reports the error
		size += stamp.Size
	}
	return size
}

func (l *logs) Folders() []string { return []string{l.ws.Root, l.ws.Dir()} }

func (l *logs) Update(ix *index.Index) error {
	for {
		for log := range event.LogCount {
			if err := l.read(log, ix); err != nil {
				return err
			}
		}
		// An import writes edges and then issues. If both landed between our two
		// reads, we hold issues without their blockers, and must look again.
		if stamp, err := jsonl.Stat(l.ws.Log(event.Deps)); err != nil || stamp == l.tails[event.Deps].Stamp() {
			return err
		}
	}
}

func (l *logs) read(log event.Log, ix *index.Index) error {
	tail := l.tails[log]
	before := tail.Stamp()
	err := tail.Read(func(blocks iter.Seq[jsonl.Block]) { l.load(log, blocks, ix) })
	l.unchecked = l.unchecked || tail.Stamp() != before && tail.Unchecked()
	return err
}

func (l *logs) load(log event.Log, blocks iter.Seq[jsonl.Block], ix *index.Index) {
	damage, file := l.loader.Load(log, blocks, ix), workspace.LogName(log)
	l.damaged = slices.Grow(l.damaged, len(damage))
	for _, d := range damage {
		l.damaged = append(l.damaged, Damage{File: file, Damage: d})
	}
}

// ends returns how far each log has been read.
func (l *logs) ends() (ends [event.LogCount]int64) {
	for log, tail := range l.tails {
		ends[log] = tail.Stamp().Size
	}
	return ends
}

func (l *logs) Damage() []Damage {
	all := l.damaged[:len(l.damaged):len(l.damaged)]
	for log, tail := range l.tails {
		if torn, number := tail.Torn(); torn != nil {
			all = append(all, Damage{
				File: workspace.LogName(event.Log(log)), TornAt: time.Unix(0, tail.Stamp().Modified),
				Damage: jsonl.Damage{Number: number, Line: string(torn), Cause: codec.Check(torn)},
			})
		}
	}
	return all
}

// Loader decodes lines on all cores and adds them to an index.
type Loader struct {
	pool sync.Pool
}

type decoded struct {
	decoder event.Decoder
	heads   []event.Head
	damage  []jsonl.Damage
}

// Load adds the lines of one log, and returns those that it could not read.
func (ld *Loader) Load(log event.Log, blocks iter.Seq[jsonl.Block], ix *index.Index) []jsonl.Damage {
	var damage [][]jsonl.Damage
	parallel.Pipe(blocks, func(block jsonl.Block) *decoded {
		d, ok := ld.pool.Get().(*decoded)
		if !ok {
			d = new(decoded)
		}
		d.decode(log, block)
		return d
	}, func(d *decoded) {
		for i := range d.heads {
			ix.Add(&d.heads[i])
		}
		damage = append(damage, d.damage)
		ld.pool.Put(d)
	})
	return slices.Concat(damage...)
}

func (d *decoded) decode(log event.Log, block jsonl.Block) {
	const shortLine = 160
	d.heads = d.heads[:0]
	if cap(d.heads) == 0 {
		d.heads = make([]event.Head, 0, min(len(block.Data)/shortLine+1, 1024))
	}
	d.damage = block.Each(func(number int, line []byte) error {
		d.heads = append(d.heads, event.Head{})
		h := &d.heads[len(d.heads)-1]
		err := d.decoder.Decode(log, codec.Shared(line), h)
		h.Number, h.Offset = int32(number), block.OffsetOf(line)
		if err != nil {
			d.heads = d.heads[:len(d.heads)-1]
		}
		return err
	})
}
