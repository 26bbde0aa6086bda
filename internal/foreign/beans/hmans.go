package beans

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// hmans/beans keeps its settings in .beans.yml, beside the folder, and a bean in ID--SLUG.md.

const configName = ".beans.yml"

// draft is kept as a status of its own. Deferred would also hold up the bean's children, which that tool offers.
const draft crumb.Status = "draft"

// dialect is the settings of a project of hmans/beans.
type dialect struct{ path, prefix string }

// readDialect returns nil if there is no such file, or it has another tool's settings.
func readDialect(file string) (*dialect, error) {
	data, err := yamldoc.Load(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var doc *yamldoc.Value
	if err == nil {
		doc, err = yamldoc.Parse(data)
	}
	if err != nil {
		return nil, crumb.Errorf(crumb.Invalid, "%s", yamldoc.Describe(file, err)).WithHint("mend it, as it says where the beans are; nothing was imported")
	}
	settings := valueOf(doc, "beans")
	if settings.Kind != yamldoc.Map && filepath.Base(file) != configName {
		return nil, nil
	}
	return &dialect{cmp.Or(valueOf(settings, "path").Text, folderName), valueOf(settings, "prefix").Text}, nil
}

func valueOf(v *yamldoc.Value, key string) *yamldoc.Value {
	for _, field := range v.Fields {
		if field.Name() == key {
			return field.Value
		}
	}
	return new(yamldoc.Value)
}

// Locate returns what Read should be given for the project around dir, whose work tree starts at top.
func Locate(dir, top string) string {
	dir, _ = filepath.Abs(dir) // without it, the search ends at once
	dir, _ = filepath.EvalSymlinks(dir)
	for ; strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, configName)); err == nil {
			return filepath.Join(dir, configName)
		}
		if isFolder(filepath.Join(dir, folderName)) {
			return filepath.Join(dir, folderName)
		}
		if dir == top {
			break
		}
	}
	return filepath.Join(top, folderName)
}

// resolve returns the beans folder that a name stands for, and its settings if they are those of hmans/beans.
func resolve(name string) (folder string, hmans *dialect, err error) {
	if filepath.Base(name) == configName {
		name = filepath.Dir(name)
	}
	if !isFolder(name) {
		return name, nil, nil
	}
	hmans, err = readDialect(filepath.Join(name, configName))
	switch {
	case err != nil:
		return "", nil, err
	case hmans != nil && filepath.IsAbs(hmans.path):
		return hmans.path, hmans, nil
	case hmans != nil:
		return filepath.Join(name, hmans.path), hmans, nil
	case isFolder(filepath.Join(name, folderName)):
		name = filepath.Join(name, folderName)
	}
	return name, dialectOf(name), nil
}

// dialectOf looks above a folder for the settings that name it, and then inside it, where early versions kept them.
// The user has said where the beans are, so settings that cannot be read are no reason to stop.
func dialectOf(folder string) *dialect {
	folder, _ = filepath.Abs(folder)
	for dir := folder; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if d, _ := readDialect(filepath.Join(dir, configName)); d != nil && (filepath.Join(dir, d.path) == folder || d.path == folder) {
			return d
		}
	}
	d, _ := readDialect(filepath.Join(folder, "config.yaml"))
	return d
}

func hasHmansName(name string) bool {
	return strings.Index(name, "--") > 0 && strings.EqualFold(path.Ext(name), ".md")
}

// namedAsHmans tells the dialect of a folder that came without its settings. No slug of bn's has two hyphens in a row.
func namedAsHmans(names []string) bool {
	count := 0
	for _, name := range names {
		if hasHmansName(path.Base(name)) {
			count++
		}
	}
	return count > 0 && 2*count >= len(names)
}

// idOf returns the id in a file's name: ID--SLUG, or as in early versions ID.SLUG, ID-SLUG or ID.
func (d *dialect) idOf(stem string, front []byte) string {
	if id, _, cut := strings.Cut(stem, "--"); cut && id != "" {
		return cleanID(id)
	}
	// A title with no letters leaves no slug, and the hyphen is then the prefix's. The tool also writes the id as a comment.
	if bytes.Contains(front, []byte("\n# "+stem+"\n")) {
		return cleanID(stem)
	}
	rest, prefixed := strings.CutPrefix(stem, d.prefix)
	end := strings.IndexByte(rest, '.')
	if end <= 0 {
		end = strings.IndexByte(rest+"-", '-')
	}
	if prefixed {
		return cleanID(d.prefix + rest[:end])
	}
	return cleanID(rest[:end])
}

// cleanID makes an id usable here. The tool starts it with the name of the project's folder, spaces and all.
func cleanID(id string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, id), "._-")
}

func cleanIDs(v *yamldoc.Value) (ids []string) {
	for _, id := range v.Strings() {
		ids = append(ids, cleanID(id))
	}
	return ids
}

// setHmans is set for this dialect.
func (b *bean) setHmans(key string, v *yamldoc.Value) (used bool, err error) {
	f, word := &b.fields, strings.ToLower(strings.TrimSpace(v.Text))
	switch {
	case key == "tags", key == "labels":
		f.Labels = append(f.Labels, v.Strings()...)
	case key == "dependencies", key == "produces", key == "requires", key == "bean_type": // they hold nothing up in that tool
		return false, nil
	case key == "blocked_by":
		b.dependencies = cleanIDs(v)
	case key == "blocking":
		b.blocking = cleanIDs(v)
	case key == "parent" && v.Kind == yamldoc.Scalar:
		b.parent = cleanID(strings.TrimSpace(v.Text))
	case key == "status" && word == "todo":
		f.Status = crumb.Open
	case key == "status" && word == "backlog": // an early name
		f.Status = draft
	case key == "status" && word == "scrapped":
		f.Status, f.Resolution = crumb.Closed, crumb.Dropped
	case key == "priority" && word == "normal":
		f.Priority = event.To(crumb.DefaultPriority)
	case key == "priority" && word == "deferred":
		f.Priority = event.To(crumb.Priority(4))
	default:
		return b.set(key, v)
	}
	return true, nil
}
