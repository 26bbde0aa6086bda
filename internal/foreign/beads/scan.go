package beads

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
