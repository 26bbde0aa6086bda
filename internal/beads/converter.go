package beads

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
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
	id, uid          string
	title            uint64
	created, updated event.Time
	inProgress       bool
	namesParent      bool
	flaw             error
}

// version tells whether an issue's events would come out as they did last time.
type version struct {
	line                 uint64
	impliedParent, retry string
}

// entry is a line of the file being read. record is nil if the line is known.
type entry struct {
	*summary
	hash   uint64
	number int
	line   []byte
	record *record
	setting
}

// Conversion is what changed since the last call, and what is wrong with the file now.
type Conversion struct {
	// Dropped are the uids of the issues whose earlier events no longer stand.
	Dropped []string
	Batches []event.Batch
	// Parsed counts the lines that had to be parsed.
	Parsed int
	// Issues and NotIssues count all that the file holds.
	Issues, NotIssues int
	Damage            []jsonl.Damage
	// RetryError says why the retry context was left out. It reads on from "a file that".
	RetryError error
}

// Convert reads the source as it is now.
func (c *Converter) Convert(src Source) (*Conversion, error) {
	f, err := os.Open(src.Issues)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return c.convert(codec.Text(f), info.Size(), src.Retry)
}

func (c *Converter) convert(r io.Reader, size int64, retryPath string) (*Conversion, error) {
	r, err := asLines(r)
	if err != nil {
		return nil, err
	}
	out := new(Conversion)
	entries, err := c.scan(r, size, out)
	if err != nil {
		return nil, err
	}
	issues := choose(entries)
	out.Issues, out.RetryError = len(issues), attachRetry(retryPath, issues)

	var changed []*entry
	current := make(map[string]version, len(issues))
	for _, e := range issues {
		now := version{line: e.hash, impliedParent: e.impliedParent}
		if e.retry != nil {
			now.retry = e.retry.digest
		}
		if current[e.setting.uid] = now; c.current[e.setting.uid] != now {
			changed = append(changed, e)
		}
	}
	for uid, was := range c.current {
		if current[uid] != was {
			out.Dropped = append(out.Dropped, uid)
		}
	}
	c.current = current
	for _, part := range parallel.Chunks(changed, 64, convertEntries) {
		out.Batches, out.Damage = append(out.Batches, part.batch), append(out.Damage, part.damage...)
	}
	return out, nil
}

type scanned struct {
	entries           []*entry
	damage            []jsonl.Damage
	parsed, notIssues int
}

func (c *Converter) scan(r io.Reader, size int64, out *Conversion) (entries []*entry, err error) {
	var scanner jsonl.Scanner
	known := make(map[uint64]*summary, len(c.known))
	parallel.Pipe(scanner.Blocks(r, size), c.scanBlock, func(part scanned) {
		entries, out.Damage = append(entries, part.entries...), append(out.Damage, part.damage...)
		out.Parsed, out.NotIssues = out.Parsed+part.parsed, out.NotIssues+part.notIssues
		for _, e := range part.entries {
			known[e.hash] = e.summary
		}
	})
	// bd never appends, so a torn line is a file that was cut short.
	if scanner.Torn != nil {
		out.Damage = append(out.Damage, jsonl.Damage{Number: scanner.Lines + 1, Line: string(scanner.Torn), Cause: codec.Check(scanner.Torn)})
	}
	c.known = known
	return entries, scanner.Err
}

func (c *Converter) scanBlock(block jsonl.Block) (part scanned) {
	damage := block.Each(func(number int, line []byte) (err error) {
		e := &entry{hash: xxh3.Hash(line), number: number, line: line}
		if e.summary = c.known[e.hash]; e.summary == nil {
			part.parsed++
			if e.record, err = parseRecord(line); err != nil {
				return err
			} else if e.record == nil {
				part.notIssues++
				return nil
			}
			e.summary = e.record.summary()
		}
		if part.entries = append(part.entries, e); e.flaw != nil {
			part.damage = append(part.damage, jsonl.Damage{Number: number, Line: string(line), Cause: e.flaw, Served: true})
		}
		return nil
	})
	for _, d := range damage {
		d.Line = strings.Clone(d.Line) // or it would keep the whole file in memory
		part.damage = append(part.damage, d)
	}
	return part
}

func (r *record) summary() *summary {
	parent, _ := r.parent()
	s := &summary{
		id: string(r.ID), uid: event.HashUID("beads", string(r.ID)), title: xxh3.HashString(r.Title),
		created: r.created, updated: r.updated, inProgress: r.fields.Status == crumb.InProgress, namesParent: parent != "" || r.carried.NoParent,
	}
	if len(r.flaws) > 0 {
		s.flaw = errors.New("has a value that cannot be used: " + strings.Join(r.flaws, "; "))
	}
	return s
}

// choose returns the line that counts for each issue, with its setting. Of
// several lines with one id the latest counts, unless another title and another
// time of creation show that they are two issues.
func choose(entries []*entry) (issues []*entry) {
	byID := make(map[string][]*entry, len(entries))
	for _, e := range entries {
		byID[e.id] = append(byID[e.id], e)
	}
	for _, e := range entries {
		lines := byID[e.id]
		if lines[0] != e {
			continue
		}
		for i, latest := range distinctIssues(lines) {
			if latest.setting.uid = e.summary.uid; i > 0 {
				latest.setting.uid = event.HashUID("beads", e.id, strconv.FormatInt(int64(latest.created), 10))
			}
			if parent := dottedParent(e.id); !latest.namesParent && byID[parent] != nil {
				latest.impliedParent = parent
			}
			issues = append(issues, latest)
		}
	}
	return issues
}

// distinctIssues returns the latest line of each issue among lines with one id, oldest issue first.
func distinctIssues(lines []*entry) (latest []*entry) {
	if len(lines) == 1 {
		return lines
	}
	lines = slices.Clone(lines)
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
		if byCreated[e.created], byTitle[e.title] = i, i; cmp.Or(cmp.Compare(e.updated, latest[i].updated), e.number-latest[i].number) > 0 {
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

type converted struct {
	batch  event.Batch
	damage []jsonl.Damage
}

func convertEntries(entries []*entry) (part converted) {
	w := writers.Get().(*writer)
	defer writers.Put(w)
	for _, e := range entries {
		if e.record == nil {
			e.record, _ = parseRecord(e.line) // it parsed before
		}
		if err := e.record.convert(e.setting, w); err != nil {
			part.damage = append(part.damage, jsonl.Damage{
				Number: e.number, Line: string(bytes.Clone(e.line)), Cause: fmt.Errorf("cannot be converted: %w", err),
			})
		}
		e.record = nil
	}
	for log, lines := range w.batch {
		part.batch[log], w.batch[log] = bytes.Clone(lines), lines[:0]
	}
	return part
}
