package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// Create makes whatever the store lacks, and leaves alone what it has.
func (w *Workspace) Create(config Config) error {
	if err := os.MkdirAll(w.Dir(), 0o777); err != nil {
		return err
	}
	if _, err := os.Stat(w.ConfigPath()); errors.Is(err, fs.ErrNotExist) {
		if err := w.SaveConfig(config); err != nil {
			return err
		}
	}
	for log := range event.LogCount {
		if err := jsonl.Append(w.Log(log), nil); err != nil {
			return err
		}
	}
	_, err := w.MendRules(config.Storage)
	return err
}

// SaveConfig replaces config.yaml.
func (w *Workspace) SaveConfig(config Config) error {
	data, err := yaml.Marshal(config)
	if err != nil {
		return err
	}
	return renameio.WriteFile(w.ConfigPath(), data, 0o666)
}

// Rules are lines that one of git's rule files must have.
type Rules struct {
	File  string
	Lines []string
	// optional rules live in the git directory, which some sandboxes make read-only.
	optional bool
}

func (w *Workspace) rules(storage Storage) []Rules {
	ignore := Rules{File: filepath.Join(w.Dir(), ".gitignore"), Lines: []string{"*", "!.gitignore", "!config.yaml"}}
	var logs, merge, exclude []string
	for log := range event.LogCount {
		logs, merge = append(logs, "!"+log.File()), append(merge, log.File()+" merge=union")
		exclude = append(exclude, "**/"+StoreName+"/"+log.File())
	}
	if storage == InTree {
		ignore.Lines = slices.Concat(ignore.Lines, []string{"!.gitattributes"}, logs)
		return []Rules{ignore, {File: filepath.Join(w.Dir(), ".gitattributes"), Lines: merge}}
	}
	if w.GitDir == "" {
		return []Rules{ignore}
	}
	// On a branch older than the store, .gitignore is gone and the logs are not.
	return []Rules{ignore, {File: filepath.Join(w.GitDir, "info", "exclude"), Lines: exclude, optional: true}}
}

// MissingRules returns the ignore and merge rules that git needs and does not have.
func (w *Workspace) MissingRules(storage Storage) (missing []Rules) {
	for _, rules := range w.rules(storage) {
		data, _ := os.ReadFile(rules.File) // a file that cannot be read has no rules
		have := strings.Split(string(bytes.ReplaceAll(data, []byte("\r"), nil)), "\n")
		rules.Lines = slices.DeleteFunc(rules.Lines, func(line string) bool { return slices.Contains(have, line) })
		if len(rules.Lines) > 0 {
			missing = append(missing, rules)
		}
	}
	return missing
}

// MendRules adds the missing rules, and returns the files that it added to.
func (w *Workspace) MendRules(storage Storage) (mended []string, err error) {
	for _, rules := range w.MissingRules(storage) {
		err := os.MkdirAll(filepath.Dir(rules.File), 0o777)
		if err == nil {
			err = jsonl.Append(rules.File, []byte(strings.Join(rules.Lines, "\n")+"\n"))
		}
		if err == nil {
			mended = append(mended, rules.File)
		} else if !rules.optional {
			return mended, fmt.Errorf("cannot add git's rules: %w", err)
		}
	}
	return mended, nil
}
