// Package beans reads the folder of a beans tracker and converts it to events. Two tools
// have that name: bn, and hmans/beans, whose dialect is in hmans.go.
//
// A bean is a YAML file, or Markdown whose front matter is that YAML and whose
// body is the description. Beans sit in .beans/ or in any folder below it, such
// as archive/2026/02/, and bean.yaml is the root goal, which becomes a pinned
// issue. One bad file costs only itself: it is named, and the rest come in.
// The folder is never written.
//
// A bean with no parent key has the one that its dotted id points at, if that
// exists. Unknown keys and unusable values are carried under extra.
package beans

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// folderName is where both tools keep a project's beans.
const folderName = ".beans"

// toolsOwn are bn's config and indexes, and the folders in which hmans/beans has kept its agents' checkouts and chats.
var toolsOwn = []string{"config.yaml", "index.yaml", "archive.yaml", "worktrees", "conversations"}

// Folder is what a beans folder holds.
type Folder struct {
	// Dir is the folder that was read.
	Dir string
	// Others are the files that hold no bean, apart from the tools' own.
	Others []string

	// hmans is nil for a folder of bn's.
	hmans *dialect
	beans []*bean
	// problems name, by file, what could not be used.
	problems []string
	leftOut  int
	// unread are the ids in the names of the files that were left out.
	unread []string
}

// Read reads a beans folder, or that of the project in dir.
func Read(dir string) (*Folder, error) {
	dir, hmans, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	const hint = "name the folder that holds the beans: cr import-beans DIR"
	if !isFolder(dir) {
		return nil, crumb.Errorf(crumb.Invalid, "there is no folder %s", dir).WithHint(hint)
	}
	f := &Folder{Dir: dir, hmans: hmans}
	names := f.list(os.DirFS(dir), ".")
	if hmans == nil && namedAsHmans(names) {
		f.hmans = new(dialect)
	}
	for _, part := range parallel.Chunks(names, 32, f.readFiles) {
		f.leftOut, f.unread = f.leftOut+part.leftOut, append(f.unread, part.unread...)
		f.beans, f.problems, f.Others = append(f.beans, part.beans...), append(f.problems, part.problems...), append(f.Others, part.Others...)
	}
	if len(f.beans)+len(f.problems) == 0 {
		return nil, crumb.Errorf(crumb.Invalid, "there are no beans in %s", dir).WithHint(hint)
	}
	return f, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// list returns the files below a folder. Of links to folders it follows only
// the archive, so that none can lead it in a circle.
func (f *Folder) list(files fs.FS, folder string) (names []string) {
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		f.leaveOut(yamldoc.Describe(f.path(folder), err))
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if isHidden(entry.Name()) || slices.Contains(toolsOwn, name) {
			continue
		}
		switch info, err := fs.Stat(files, name); {
		case err != nil:
			f.leaveOut(yamldoc.Describe(f.path(name), err))
		case entry.IsDir(), info.IsDir() && name == "archive":
			names = append(names, f.list(files, name)...)
		case info.IsDir():
			f.leaveOut(f.path(name) + ": is a link to a folder")
		case info.Mode().IsRegular() && slices.Contains([]string{".yaml", ".yml", ".md", ".markdown"}, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		default:
			f.Others = append(f.Others, name)
		}
	}
	return names
}

// isHidden is false for a bean whose id starts with a dot, as those of a project in .dotfiles do. macOS writes ._NAME beside files.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && (!hasHmansName(name) || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#"))
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *Folder) leaveOut(fault string) {
	f.leftOut++
	f.problems = append(f.problems, fault+"; it was left out")
}

func (f *Folder) leaveOutFile(name string, data []byte, cause error) {
	if conflict := conflictIn(data); conflict != nil {
		cause = conflict
	}
	f.leaveOut(yamldoc.Describe(f.path(name), cause))
	f.unread = append(f.unread, idInName(stemOf(name), data, f.hmans))
}

func (f *Folder) readFiles(names []string) Folder {
	part := Folder{Dir: f.Dir, hmans: f.hmans}
	for _, name := range names {
		data, err := yamldoc.Load(f.path(name))
		if err != nil {
			part.leaveOutFile(name, nil, err)
			continue
		}
		part.add(name, data)
	}
	return part
}

// add takes in one file.
func (f *Folder) add(name string, data []byte) {
	switch b, err := parseBean(name, data, f.hmans); {
	case err != nil:
		f.leaveOutFile(name, data, err)
	case b == nil:
		f.Others = append(f.Others, name)
	default:
		f.beans = append(f.beans, b)
		for _, flaw := range b.flaws {
			f.problems = append(f.problems, yamldoc.Describe(f.path(name), flaw)+"; the rest of the bean comes in")
		}
	}
}
