package beads

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
)

// Converter turns a beads file into events. bd rewrites its whole file for
// every change, so the Converter remembers each line by its hash: called
// again, it parses and converts only the records that differ.
type Converter struct {
	known   map[uint64]*summary
	current map[string]version
}

// summary is what must be known of every record to convert any.
type summary struct {
	id, newUID string
	// refs are the ids of the parent and the dependencies that the record names.
	refs             []string
	title            uint64
	created, updated event.Time
	undated          bool
	inProgress       bool
	namesParent      bool
	flaw             error
}

// version tells whether an issue's events would come out as they did last time.
type version struct {
	line, refs uint64
	retry      string
}

// entry is a line of the file being read. record is nil if the line is known.
type entry struct {
	*summary
	hash   uint64
	number int
	line   []byte
	record *record
	// chosen is set if this is the line that counts for its issue.
	chosen bool
	// rivalled is set if another issue in the file has its id.
	rivalled bool
	// repeated is set if the file has more lines under its id than issues.
	repeated bool
	// The rest is all that the record's events depend on beyond itself.
	uid string
	// impliedParent is the issue that the dotted id points at, if it exists.
	impliedParent string
	retry         *retryContext
}

func (e *entry) parse() {
	if e.record == nil {
		e.record, _ = parseRecord(e.line) // it parsed before
	}
}

// Conversion is what changed since the last call, and what is wrong with the file now.
type Conversion struct {
	// Dropped are the uids of the issues whose earlier events no longer apply.
	Dropped []string
	Batches []event.Batch
	// Memories are all the file's other records, changed or not, and NotIssues counts its headers.
	Memories  []*event.MemoryEvent
	NotIssues int
	// Conflicts are the lines at which git's conflict markers begin.
	Conflicts []int
	Damage    []jsonl.Damage
	// RetryError says why the retry context was left out. It reads on from "a file that".
	RetryError error
}

func (f *File) convert(entries []*entry, ns names) *Conversion {
	out := f.found
	out.Damage = slices.Clone(out.Damage)
	for _, part := range parallel.Chunks(entries, 64, ns.convertEntries) {
		out.Batches, out.Damage = append(out.Batches, part.Batches...), append(out.Damage, part.Damage...)
	}
	return &out
}

func (c *Converter) open(src Source) (*File, error) {
	if src.Issues == stdin {
		return c.read(os.Stdin, src.Retry)
	}
	f, err := os.Open(src.Issues)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return c.read(f, src.Retry)
}

func (c *Converter) read(f *os.File, retryPath string) (*File, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	r, err := asLines(codec.Text(f))
	if err != nil {
		return nil, err
	}
	file := new(File)
	entries, err := c.scan(r, info.Size(), &file.found)
	if err != nil {
		return nil, err
	}
	file.issues, file.byID = choose(entries)
	file.found.RetryError = attachRetry(retryPath, file.issues)
	return file, nil
}

// Convert reads the source as it is now, and converts the issues whose events would not come out as they did last time.
func (c *Converter) Convert(src Source) (*Conversion, error) {
	f, err := c.open(src)
	if err != nil {
		return nil, err
	}
	var (
		changed []*entry
		dropped []string
		ns      = f.identify(index.New(0))
		current = make(map[string]version, len(f.issues))
	)
	for _, e := range f.issues {
		now := version{line: e.hash, refs: ns.digest(e)}
		if e.retry != nil {
			now.retry = e.retry.digest
		}
		current[e.uid] = now
		if c.current[e.uid] != now {
			changed = append(changed, e)
		}
	}
	for uid, was := range c.current {
		if current[uid] != was {
			dropped = append(dropped, uid)
		}
	}
	c.current = current
	out := f.convert(changed, ns)
	out.Dropped = dropped
	return out, nil
}

var writers = sync.Pool{New: func() any { return new(writer) }}

func (ns names) convertEntries(entries []*entry) Conversion {
	part := Conversion{Batches: make([]event.Batch, 1)}
	w := writers.Get().(*writer)
	defer writers.Put(w)
	for _, e := range entries {
		e.parse()
		if err := e.convert(ns, w); err != nil {
			part.Damage = append(part.Damage, jsonl.Damage{
				Number: e.number, Line: string(e.line), Cause: fmt.Errorf("cannot be converted: %w", err),
			})
		}
		e.record = nil
	}
	for log, lines := range w.batch {
		part.Batches[0][log], w.batch[log] = bytes.Clone(lines), lines[:0]
	}
	return part
}
