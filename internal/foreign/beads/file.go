package merge

import (
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// Beads is a beads file that has been read.
type Beads struct {
	// Path is the file as the report names it.
	Path string
	// Latest is that of the Source.
	Latest    bool
	file      *beads.File
	retryPath string
}

// ReadBeads reads a beads file. The report names files relative to root, if they are under it.
func ReadBeads(files beads.Source, root string) (*Beads, error) {
	file, err := beads.Read(files)
	if err != nil {
		return nil, err
	}
	return &Beads{Path: Shorten(root, files.Issues), file: file, retryPath: Shorten(root, files.Retry)}, nil
}

// Empty reports whether the file holds no issue.
func (b *Beads) Empty() bool { return b.file.Issues() == 0 }

// Convert implements Converter.
func (b *Beads) Convert(project Project) (*Source, error) { return b.source(project.Index), nil }

func (b *Beads) source(ix *index.Index) *Source {
	conversion := b.file.Convert(ix)
	src := &Source{Format: beads.Format, Path: b.Path, Batches: conversion.Batches, NotIssues: conversion.NotIssues, Latest: b.Latest}
	slices.SortStableFunc(conversion.Damage, func(a, b jsonl.Damage) int { return a.Number - b.Number })
	for _, d := range conversion.Damage {
		src.Problems = append(src.Problems, store.Damage{File: src.Path, Damage: d}.String())
	}
	if err := conversion.RetryError; err != nil && conversion.Issues > 0 {
		src.Problems = append(src.Problems, store.Damage{File: b.retryPath, Damage: jsonl.Damage{Cause: err}}.String())
	}
	return src
}

// Shorten names a path from dir, if it is under it.
func Shorten(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
