// Package beans reads the folder of the beans tracker (bn) and converts it to events.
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

// FolderName is where bn keeps a project's beans.
const FolderName = ".beans"

// Folder is what a beans folder holds.
type Folder struct {
	// Dir is the folder that was read.
	Dir string
	// Others are the files that hold no bean, apart from bn's config and index.
	Others []string

	beans []*bean
	// problems name, by file, what could not be used.
	problems []string
}

// Read reads a beans folder, or the one inside dir.
func Read(dir string) (*Folder, error) {
	if inside := filepath.Join(dir, FolderName); isFolder(inside) {
		dir = inside
	}
	const hint = "name the folder that holds the beans: cr import-beans DIR"
	if !isFolder(dir) {
		return nil, crumb.Errorf(crumb.Invalid, "there is no folder %s", dir).WithHint(hint)
	}
	f := &Folder{Dir: dir}
	for _, part := range parallel.Chunks(f.list(os.DirFS(dir), "."), 32, f.readFiles) {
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
		if strings.HasPrefix(entry.Name(), ".") || name == "config.yaml" || name == "index.yaml" {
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

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *Folder) leaveOut(fault string) {
	f.problems = append(f.problems, fault+"; it was left out")
}

func (f *Folder) readFiles(names []string) Folder {
	part := Folder{Dir: f.Dir}
	for _, name := range names {
		data, err := yamldoc.Load(f.path(name))
		if err != nil {
			part.leaveOut(yamldoc.Describe(f.path(name), err))
			continue
		}
		part.add(name, data)
	}
	return part
}

// add takes in one file.
func (f *Folder) add(name string, data []byte) {
	switch b, err := parseBean(name, data); {
	case err != nil:
		f.leaveOut(yamldoc.Describe(f.path(name), err))
	case b == nil:
		f.Others = append(f.Others, name)
	default:
		f.beans = append(f.beans, b)
		for _, flaw := range b.flaws {
			f.problems = append(f.problems, yamldoc.Describe(f.path(name), flaw)+"; the rest of the bean comes in")
		}
	}
}
