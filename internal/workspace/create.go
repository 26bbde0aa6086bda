package workspace

import (
	"bytes"
	"fmt"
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
	if config.Storage == InTree {
		w.Root = w.Tree
	}
	if config.Tracker == "" && !isFile(w.OwnLog(event.Issues)) && !w.HasSpare() {
		config.Tracker = event.RandomID()
	}
	if err := w.MakeDir(); err != nil {
		return err
	}
	// The logs go first: a config without them is taken for a copy of another tracker's.
	spared := config.Storage == OnBranch
	for log := range event.LogCount {
		if spared && w.GitDir != "" && isFile(w.SpareLog(log)) {
			continue // the store brings it back from there
		}
		if err := jsonl.Append(w.OwnLog(log), nil); err != nil {
			return err
		}
		if spared {
			_ = w.LinkSpare(log) // some file systems have no hard links
		}
	}
	if !isFile(w.ConfigPath()) && !w.ConfigLeftOut() {
		if err := w.SaveConfig(config); err != nil {
			return err
		}
	}
	if spared {
		_ = w.KeepConfig() // the store tries again
	}
	_, err := w.AddRules(config.Storage)
	return err
}

// SaveConfig replaces config.yaml.
func (w *Workspace) SaveConfig(config Config) error {
	data, err := yaml.Marshal(config)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(w.ConfigPath()), 0o777)
	}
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
	tracked := filepath.Dir(w.ConfigPath())
	ignore := Rules{File: filepath.Join(tracked, ".gitignore"), Lines: []string{"*", "!.gitignore", "!" + configName}}
	var logs, merge []string
	for log := range event.LogCount {
		logs, merge = append(logs, "!"+log.File()), append(merge, log.File()+" merge=union")
	}
	if storage == InTree {
		ignore.Lines = slices.Concat(ignore.Lines, []string{"!.gitattributes"}, logs)
		return []Rules{ignore, {File: filepath.Join(w.Dir(), ".gitattributes"), Lines: merge}}
	}
	if w.GitDir == "" {
		return []Rules{ignore}
	}
	if !isFile(w.ConfigPath()) { // a branch older than the store, where .gitignore would be in the way of a checkout
		return []Rules{w.excludeRules()}
	}
	return []Rules{ignore, w.excludeRules()}
}

// excludeRules ignore the logs on a branch that has no .gitignore for them,
// where git add -A or git stash -u would take them.
func (w *Workspace) excludeRules() Rules {
	dir := "**/" + StoreName + "/"
	return Rules{File: filepath.Join(w.GitDir, "info", "exclude"), Lines: []string{dir + "*.jsonl", dir + "*.txt"}, optional: true}
}

// Exclude adds the rules that belong to the clone, and so do not come with it from the remote.
func (w *Workspace) Exclude() error { return w.excludeRules().missing().add() }

func (r Rules) missing() Rules {
	data, _ := os.ReadFile(r.File) // a file that cannot be read has no rules
	have := strings.Split(string(bytes.ReplaceAll(data, []byte("\r"), nil)), "\n")
	r.Lines = slices.DeleteFunc(r.Lines, func(line string) bool { return slices.Contains(have, line) })
	return r
}

func (r Rules) add() error {
	if len(r.Lines) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.File), 0o777); err != nil {
		return err
	}
	return jsonl.Append(r.File, []byte(strings.Join(r.Lines, "\n")+"\n"))
}

// MissingRules returns the ignore and merge rules that git needs and does not have.
func (w *Workspace) MissingRules(storage Storage) (missing []Rules) {
	for _, rules := range w.rules(storage) {
		if lacked := rules.missing(); len(lacked.Lines) > 0 {
			missing = append(missing, lacked)
		}
	}
	return missing
}

// AddRules adds the missing rules, and returns the files that it added to.
func (w *Workspace) AddRules(storage Storage) (added []string, err error) {
	for _, rules := range w.MissingRules(storage) {
		if err := rules.add(); err == nil {
			added = append(added, rules.File)
		} else if !rules.optional {
			return added, fmt.Errorf("cannot add git's rules: %w", err)
		}
	}
	return added, nil
}
