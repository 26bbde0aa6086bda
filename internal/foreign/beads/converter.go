package beads

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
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

type scanned struct {
	entries   []*entry
	damage    []jsonl.Damage
	memories  []*event.MemoryEvent
	conflicts []int
	notIssues int
}

func (c *Converter) scan(r io.Reader, size int64, out *Conversion) (entries []*entry, err error) {
	var scanner jsonl.Scanner
	known := make(map[uint64]*summary, len(c.known))
	parallel.Pipe(scanner.Blocks(r, size), c.scanBlock, func(part scanned) {
		entries, out.Damage = append(entries, part.entries...), append(out.Damage, part.damage...)
		out.NotIssues += part.notIssues
		out.Memories, out.Conflicts = append(out.Memories, part.memories...), append(out.Conflicts, part.conflicts...)
		for _, e := range part.entries {
			known[e.hash] = e.summary
		}
	})
	// bd never appends, so a torn line is a file that was cut short.
	if scanner.Torn != nil {
		out.Damage = append(out.Damage, jsonl.Damage{Number: scanner.Lines + 1, Line: string(scanner.Torn), Cause: codec.Check(scanner.Torn)})
	}
	c.known, out.Memories = known, distinctMemories(out.Memories)
	return entries, scanner.Err
}

func (c *Converter) scanBlock(block jsonl.Block) (part scanned) {
	damage := block.Each(func(number int, line []byte) (err error) {
		e := &entry{hash: xxh3.Hash(line), number: number, line: line}
		e.summary = c.known[e.hash]
		if e.summary == nil {
			e.record, err = parseRecord(line)
			if err != nil {
				return err
			} else if e.record == nil {
				part.addOther(line)
				return nil
			}
			e.summary = e.record.summary()
		}
		part.entries = append(part.entries, e)
		if e.flaw != nil {
			part.damage = append(part.damage, jsonl.Damage{Number: number, Line: string(line), Cause: e.flaw, Served: true})
		}
		return nil
	})
	part.conflicts = block.Conflicts()
	for _, d := range damage {
		d.Line = strings.Clone(d.Line) // or it would keep the whole file in memory
		part.damage = append(part.damage, d)
	}
	return part
}

func (part *scanned) addOther(line []byte) {
	if memory := memoryOf(line); memory != nil {
		part.memories = append(part.memories, memory)
	} else {
		part.notIssues++
	}
}

func (r *record) summary() *summary {
	parent, _ := r.parent()
	s := &summary{
		id: string(r.ID), title: xxh3.HashString(r.Title), undated: r.undated,
		created: r.created, updated: r.updated, inProgress: r.fields.Status == crumb.InProgress, namesParent: parent != "" || r.carried.NoParent,
	}
	s.newUID = foreign.NewUID(Format, &foreign.Record{ID: s.id, Title: r.fields.Title, Created: r.created, Undated: r.undated})
	if r.Parent != "" {
		s.refs = append(s.refs, string(r.Parent))
	}
	s.refs = slices.Grow(s.refs, len(r.Dependencies))
	for i := range r.Dependencies {
		s.refs = append(s.refs, string(r.Dependencies[i].DependsOnID))
	}
	if len(r.flaws) > 0 {
		s.flaw = errors.New("has a value that cannot be used: " + strings.Join(r.flaws, "; "))
	}
	return s
}

// choose returns the line that counts for each issue. Of
// several lines with one id the latest counts, unless another title and another
// time of creation show that they are two issues.
func choose(entries []*entry) (issues []*entry, byID map[string][]*entry) {
	byID = make(map[string][]*entry, len(entries))
	for _, e := range entries {
		byID[e.id] = append(byID[e.id], e)
	}
	for _, e := range entries {
		lines := byID[e.id]
		if lines[0].chosen {
			continue
		}
		copies := len(lines)
		if copies > 1 {
			lines = distinctIssues(lines)
			byID[e.id] = lines
		}
		for _, latest := range lines {
			if parent := foreign.DottedParent(e.id); !latest.namesParent && byID[parent] != nil {
				latest.impliedParent = parent
			}
			latest.repeated = copies > len(lines)
			latest.chosen, latest.rivalled, issues = true, len(lines) > 1, append(issues, latest)
		}
	}
	return issues, byID
}

// distinctIssues returns the latest line of each issue among lines with one id, oldest issue first.
func distinctIssues(lines []*entry) (latest []*entry) {
	slices.SortStableFunc(lines, func(a, b *entry) int { return cmp.Compare(a.created, b.created) })
	byTitle, byCreated := map[uint64]int{}, map[event.Time]int{}
	for _, e := range lines {
		i, same := byCreated[e.created]
		if !same {
			i, same = byTitle[e.title]
		}
		if !same {
			i, latest = len(latest), append(latest, e)
		}
		byCreated[e.created], byTitle[e.title] = i, i
		if cmp.Or(cmp.Compare(e.updated, latest[i].updated), e.number-latest[i].number) > 0 {
			latest[i] = e
		}
	}
	return latest
}

func attachRetry(path string, issues []*entry) error {
	retry, err := readRetry(path)
	if retry == nil {
		return err
	}
	owners := slices.DeleteFunc(slices.Clone(issues), func(e *entry) bool {
		return e.id != retry.TaskID && (retry.TaskID != "" || !e.inProgress)
	})
	switch {
	case len(owners) == 1:
		owners[0].retry = retry
		return nil
	case retry.TaskID != "":
		return fmt.Errorf("has the task_id %q, which %d issues have", retry.TaskID, len(owners))
	default:
		return fmt.Errorf("has no task_id, while %d issues are in progress", len(owners))
	}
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
