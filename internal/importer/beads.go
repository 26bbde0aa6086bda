package importer

import (
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/beads"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

const beadsFormat = "beads"

// ReadBeads converts a beads file. The report names files relative to root, if they are under it.
func ReadBeads(files beads.Source, root string) (*Source, error) {
	conversion, err := new(beads.Converter).Convert(files)
	if err != nil {
		return nil, err
	}
	src := &Source{Format: beadsFormat, Path: Shorten(root, files.Issues), Batches: conversion.Batches, NotIssues: conversion.NotIssues}
	slices.SortStableFunc(conversion.Damage, func(a, b jsonl.Damage) int { return a.Number - b.Number })
	for _, d := range conversion.Damage {
		src.Problems = append(src.Problems, store.Damage{File: src.Path, Damage: d}.String())
	}
	if err := conversion.RetryError; err != nil && conversion.Issues > 0 {
		src.Problems = append(src.Problems, store.Damage{File: Shorten(root, files.Retry), Damage: jsonl.Damage{Cause: err}}.String())
	}
	return src, nil
}

// Shorten names a path from dir, if it is under it.
func Shorten(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
