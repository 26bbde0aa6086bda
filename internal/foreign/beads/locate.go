// Package beads converts between beads' files and events.
//
// One conversion serves both for reading a beads folder in place and for
// importing it. It depends on nothing but the source, so every clone makes the
// same lines from the same file. Nothing here writes to a beads folder.
package beads

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// stdin is the name of standard input, which cannot be opened by it if it is a socket, as Node gives its children.
const stdin = "/dev/stdin"

// Source is where a project's beads data is.
type Source struct {
	// Issues is the JSONL file.
	Issues string
	// Retry is Line Cook's retry context. It need not exist.
	Retry string
	// Probed are all the paths whose change could change the data or its place.
	Probed []string
}

// Locate finds the beads file of the project in root. Probed is set even on an error.
func Locate(root string) (Source, error) {
	dir := filepath.Join(root, ".beads")
	src := Source{Retry: filepath.Join(root, ".line-cook", "retry-context.json")}
	src.Probed = []string{src.Retry, filepath.Join(dir, "redirect")}
	target, err := redirect(dir)
	if err != nil {
		return src, err
	}
	for _, name := range []string{"issues.jsonl", "beads.jsonl"} {
		path := filepath.Join(target, name)
		src.Probed = append(src.Probed, path)
		// An empty issues.jsonl, as bd init leaves, must not hide an older file that has the issues.
		if info, err := os.Stat(path); err == nil && (src.Issues == "" || info.Size() > 0) {
			src.Issues = path
			if info.Size() > 0 {
				break
			}
		}
	}
	if src.Issues != "" {
		return src, nil
	}
	if _, err := os.Stat(target); err != nil {
		return src, crumb.Errorf(crumb.NoProject, "there is no beads folder at %s", target).WithHint("start a tracker with: cr init")
	}
	export := "bd export -o .beads/issues.jsonl"
	if _, onDolt := doltChanged(target); onDolt {
		export = doltExport
	}
	return src, crumb.Errorf(crumb.Failure, "%s has no issues.jsonl, and Crumbs does not read beads' database", target).WithHint("write one with: %s", export)
}

// At returns the source that the user named: a file, a beads folder, the
// project that has one, or "-" for standard input.
func At(path string) (Source, error) {
	if path == "-" {
		return Source{Issues: stdin}, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return Source{}, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Source{}, err
	case info.IsDir() && filepath.Base(path) == ".beads":
		return Locate(filepath.Dir(path))
	case info.IsDir():
		return Locate(path)
	}
	// A project's own file comes with its retry context.
	if src, _ := Locate(filepath.Dir(filepath.Dir(path))); src.Issues == path {
		return src, nil
	}
	return Source{Issues: path}, nil
}

// redirect returns the folder that dir's redirect file names, or dir. As in bd,
// the path is relative to the project, and is followed once.
func redirect(dir string) (string, error) {
	data, err := codec.ReadFile(filepath.Join(dir, "redirect"))
	if errors.Is(err, fs.ErrNotExist) {
		return dir, nil
	}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if filepath.IsAbs(line) {
			return line, nil
		} else if line != "" && line[0] != '#' {
			return filepath.Join(filepath.Dir(dir), line), nil
		}
	}
	return dir, err
}
