package beads

import (
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// mirror is the source for a beads folder that is read in place.
type mirror struct {
	ws        *workspace.Workspace
	sentries  jsonl.Sentries
	converter Converter
	loader    store.Loader
	damaged   []store.Damage
	// current is whether the index holds what the sentries last saw.
	current bool
	// first is the size of the events of the first conversion, and later that of all since.
	first, later int
}

// The lines of many issues share their memory, so what a rewrite replaces is seldom freed.
// The mirror therefore starts over once later events pass a part of the first, plus leastWaste bytes.
const wastePart, leastWaste = 8, 256 << 10

// InPlace returns the source for the beads folder of a project that has no store.
func InPlace(ws *workspace.Workspace) store.Source { return &mirror{ws: ws} }

func (m *mirror) Fresh() bool {
	return m.current && m.sentries.Fresh() && !m.ws.HasStore()
}

func (m *mirror) Size() int64 {
	src, _ := Locate(m.ws.Root) // update reports the error
	stamp, _ := jsonl.Stat(src.Issues)
	return stamp.Size
}

// Sentries implements store.Watched.
func (m *mirror) Sentries() jsonl.Sentries { return m.sentries }

func (m *mirror) Damage() []store.Damage { return m.damaged }

func (m *mirror) Folders() []string {
	folders := []string{m.ws.Root}
	for _, sentry := range m.sentries {
		folders = append(folders, filepath.Dir(sentry.Path))
	}
	return slices.Compact(folders)
}

func (m *mirror) Update(ix *index.Index) error {
	if m.Fresh() {
		return nil
	}
	if m.later > m.first/wastePart+leastWaste {
		return jsonl.ErrRewritten
	}
	defer memory.Shrink() // the file as it was read is garbage
	m.current = false
	src, err := Locate(m.ws.Root)
	m.sentries = jsonl.NoteAll(src.Probed...)
	if err != nil {
		return err
	}
	conversion, err := m.converter.Convert(src)
	if err != nil {
		return err
	}
	m.count(conversion.Batches)
	for _, uid := range conversion.Dropped {
		ix.Drop(uid)
	}
	ix.DropMemories()
	for _, e := range conversion.Memories {
		if h, err := foreign.Encode(e); err == nil { // an import names one that is past the limits
			ix.Add(h)
		}
	}
	damage := conversion.Damage
	for log := range event.LogCount {
		damage = append(damage, m.loader.Load(log, func(yield func(jsonl.Block) bool) {
			for _, batch := range conversion.Batches {
				if len(batch[log]) > 0 && !yield(jsonl.Block{Data: batch[log]}) {
					return
				}
			}
		}, ix)...)
	}
	m.damaged, m.current = nil, true
	for _, d := range damage {
		m.damaged = append(m.damaged, store.Damage{File: foreign.Shorten(m.ws.Root, src.Issues), Damage: d})
	}
	if conversion.RetryError != nil {
		m.damaged = append(m.damaged, store.Damage{File: foreign.Shorten(m.ws.Root, src.Retry), Aside: true, Damage: jsonl.Damage{Cause: conversion.RetryError}})
	}
	return nil
}

func (m *mirror) count(batches []event.Batch) {
	size := &m.later
	if m.first == 0 {
		size = &m.first
	}
	for _, batch := range batches {
		for _, lines := range batch {
			*size += len(lines)
		}
	}
}
