package store

import (
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// mirror is the source for a beads folder that is read in place.
type mirror struct {
	ws        *workspace.Workspace
	sentries  jsonl.Sentries
	converter beads.Converter
	loader    loader
	damaged   []Damage
	// current is whether the index holds what the sentries last saw.
	current bool
}

func newMirror(ws *workspace.Workspace) *mirror { return &mirror{ws: ws} }

func (m *mirror) fresh() bool {
	return m.current && m.sentries.Fresh() && !m.ws.HasStore()
}

func (m *mirror) size() int64 {
	src, _ := beads.Locate(m.ws.Root) // update reports the error
	stamp, _ := jsonl.Stat(src.Issues)
	return stamp.Size
}

func (m *mirror) damage() []Damage { return m.damaged }

func (m *mirror) folders() []string {
	folders := []string{m.ws.Root}
	for _, sentry := range m.sentries {
		folders = append(folders, filepath.Dir(sentry.Path))
	}
	return slices.Compact(folders)
}

func (m *mirror) update(ix *index.Index) error {
	if m.fresh() {
		return nil
	}
	m.current = false
	src, err := beads.Locate(m.ws.Root)
	if m.sentries = jsonl.MarkAll(src.Probed...); err != nil {
		return err
	}
	conversion, err := m.converter.Convert(src)
	if err != nil {
		return err
	}
	for _, uid := range conversion.Dropped {
		ix.Drop(uid)
	}
	damage := conversion.Damage
	for log := range event.LogCount {
		damage = append(damage, m.loader.load(log, func(yield func(jsonl.Block) bool) {
			for _, batch := range conversion.Batches {
				if len(batch[log]) > 0 && !yield(jsonl.Block{Data: batch[log]}) {
					return
				}
			}
		}, ix)...)
	}
	m.damaged, m.current = nil, true
	for _, d := range damage {
		m.damaged = append(m.damaged, Damage{File: m.relative(src.Issues), Damage: d})
	}
	if conversion.RetryError != nil {
		m.damaged = append(m.damaged, Damage{File: m.relative(src.Retry), Aside: true, Damage: jsonl.Damage{Cause: conversion.RetryError}})
	}
	return nil
}

func (m *mirror) relative(path string) string {
	if rel, err := filepath.Rel(m.ws.Root, path); err == nil {
		return rel
	}
	return path
}
