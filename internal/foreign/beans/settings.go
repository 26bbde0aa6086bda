package beans

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// configName is the file, beside the folder, in which hmans/beans keeps its settings.
const configName = ".beans.yml"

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
	settings := valueAt(doc, "beans")
	if settings.Kind != yamldoc.Map && filepath.Base(file) != configName {
		return nil, nil
	}
	return &dialect{cmp.Or(valueAt(settings, "path").Text, folderName), valueAt(settings, "prefix").Text}, nil
}

func valueAt(v *yamldoc.Value, key string) *yamldoc.Value {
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
