package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Format is the newest store format that this build reads, and the one that it writes.
const Format = 1

// Storage says how the logs travel.
type Storage string

// The kinds of storage.
const (
	// OnBranch keeps the logs off code branches and sends them on the sync branch.
	OnBranch Storage = "branch"
	// InTree commits the logs beside the code.
	InTree Storage = "in-tree"
)

// Hierarchy says whether the three tiers are enforced.
type Hierarchy string

// The kinds of hierarchy.
const (
	Strict Hierarchy = "strict"
	Free   Hierarchy = "free"
)

// Config is config.yaml, with defaults filled in.
type Config struct {
	Format     int       `yaml:"format"`
	Prefix     string    `yaml:"prefix"`
	Storage    Storage   `yaml:"storage"`
	SyncBranch string    `yaml:"sync_branch"`
	Remote     string    `yaml:"remote"`
	Hierarchy  Hierarchy `yaml:"hierarchy"`
	// MaxFailures is 0 for the default.
	MaxFailures int `yaml:"max_failures,omitempty"`
	// Workflows are read apart from the rest, so that a fault in them stops only what needs them.
	Workflows yaml.Node `yaml:"workflows,omitempty"`
	// WorkflowsFault is set, in their place, if they are not YAML.
	WorkflowsFault error `yaml:"-"`
	// Tracker tells this tracker from every other. It is set when a tracker is started, or never.
	Tracker string `yaml:"tracker,omitempty"`

	Unknown map[string]yaml.Node `yaml:",inline"`
}

const configName = "config.yaml"

// ConfigFile is how messages name the config.
const ConfigFile = StoreName + "/" + configName

// FailureLimit is how many failed releases make an issue stuck.
func (c *Config) FailureLimit() int { return cmp.Or(c.MaxFailures, 3) }

// ReadBesideConfig reads a file that the config names, from the project's folder
// or else the store's. The config comes with the code, so no link leads out of the project.
func (w *Workspace) ReadBesideConfig(path string) ([]byte, error) {
	root := filepath.Dir(filepath.Dir(w.ConfigPath()))
	f, err := os.OpenInRoot(root, path)
	if errors.Is(err, fs.ErrNotExist) {
		f, err = os.OpenInRoot(root, filepath.Join(StoreName, path))
	}
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	return io.ReadAll(codec.Text(f))
}

// ConfigPath is the config.yaml that users edit: the main worktree's, or the
// caller's own if the main one has none or the repository is bare.
func (w *Workspace) ConfigPath() string {
	main := filepath.Join(w.Root, StoreName, configName)
	if w.Tree == w.Root || isFile(main) {
		return main
	}
	return filepath.Join(w.Tree, StoreName, configName)
}

// ConfigSigns are the files that change when the config does.
func (w *Workspace) ConfigSigns() []string {
	paths := slices.Compact([]string{filepath.Join(w.Root, StoreName, configName), w.ConfigPath()})
	if w.GitDir == "" || isFile(paths[len(paths)-1]) {
		return paths
	}
	if w.isSparse() {
		paths = append(paths, filepath.Join(w.ownGitDir, "index"))
	}
	return append(paths, w.spare(configName))
}

func (w *Workspace) readConfig() ([]byte, error) {
	data, err := codec.ReadFile(w.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) {
		data, err = w.leftOutConfig()
	}
	if errors.Is(err, fs.ErrNotExist) && w.GitDir != "" {
		return codec.ReadFile(w.spare(configName))
	}
	return data, err
}

// DefaultConfig is the config of a store that has no config.yaml.
func (w *Workspace) DefaultConfig() Config {
	return Config{
		Format: Format, Prefix: prefixFrom(w.name()),
		Storage: OnBranch, SyncBranch: "crumbs-sync", Remote: "origin", Hierarchy: Strict,
	}
}

// LoadConfig reads config.yaml. A missing file gives the defaults.
func (w *Workspace) LoadConfig() (Config, error) {
	config := w.DefaultConfig()
	data, err := w.readConfig()
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err != nil {
		return config, err
	}
	err = yaml.Unmarshal(data, &config)
	if err != nil {
		err = config.readPastWorkflows(data, err)
	}
	if config.Format > Format {
		return config, crumb.Errorf(crumb.Failure, "this store has format %d, and this build of Crumbs reads up to %d", config.Format, Format).
			WithHint("upgrade cr and crumbsd")
	}
	if err != nil {
		return config, yamlFault(data, err).WithHint("correct %s", w.ConfigPath())
	}
	if err := config.normalize(); err != nil {
		return config, crumb.Errorf(crumb.Failure, "%s: %s", ConfigFile, strings.Join(strings.Fields(err.Error()), " ")).WithHint("correct %s", w.ConfigPath())
	}
	config.findStrayWorkflows()
	return config, nil
}

func yamlFault(data []byte, err error) *crumb.Error {
	line, cause := codec.YAMLFault(data, err)
	return crumb.Errorf(crumb.Failure, "%s:%d: %s", ConfigFile, max(line, 1), cause) // the parser names no line for the first
}

// findStrayWorkflows notices lines that are indented with no-break spaces. YAML takes them for keys of their own, and the workflows for empty.
func (c *Config) findStrayWorkflows() {
	for key := range c.Unknown {
		if c.Workflows.Kind != 0 && strings.HasPrefix(key, codec.NoBreakSpace) {
			c.WorkflowsFault = crumb.Errorf(crumb.Failure, "%s:%d: the workflows are indented with no-break spaces", ConfigFile, c.Workflows.Line).
				WithHint("indent with plain spaces, and check with: cr workflow")
			delete(c.Unknown, key)
		}
	}
}

// readPastWorkflows reads the settings of a file that has a fault, which it returns unless that lies in the workflows.
func (c *Config) readPastWorkflows(data []byte, fault error) error {
	block := regexp.MustCompile(`(?m)^workflows *:.*(\n([ \t\r#-].*)?$)*`)
	rest := block.ReplaceAllFunc(data, func(lines []byte) []byte { return bytes.Repeat([]byte("\n"), bytes.Count(lines, []byte("\n"))) })
	if yaml.Unmarshal(rest, c) != nil {
		return fault
	}
	c.WorkflowsFault = yamlFault(data, fault).WithHint("indent with spaces, put quotes around a value that has a colon, and check with: cr workflow")
	return nil
}

func (c *Config) normalize() error {
	c.Storage, c.Hierarchy = Storage(strings.ToLower(string(c.Storage))), Hierarchy(strings.ToLower(string(c.Hierarchy)))
	if c.MaxFailures < 0 {
		return errors.New("max_failures is negative")
	}
	return errors.Join(
		CheckID("prefix", c.Prefix),
		crumb.OneOf("storage", c.Storage, []Storage{OnBranch, InTree}),
		crumb.OneOf("hierarchy", c.Hierarchy, []Hierarchy{Strict, Free}))
}

// Warnings names the keys that mean nothing to this build.
func (c *Config) Warnings() (warnings []crumb.Warning) {
	for _, key := range slices.Sorted(maps.Keys(c.Unknown)) {
		warnings = append(warnings, crumb.Warning{
			Message: fmt.Sprintf("%s/config.yaml:%d: ignored the unknown key %q", StoreName, c.Unknown[key].Line, key),
			Hint:    "the keys are format, prefix, storage, sync_branch, remote, hierarchy, max_failures, workflows and tracker",
		})
	}
	return warnings
}

// CheckID refuses an id or a prefix that a shell or a command line would trip over.
func CheckID(what, id string) error {
	odd := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-", r) }
	if id == "" || len(id) > 200 || strings.ContainsFunc(id, odd) || strings.ContainsAny(id[:1], "._-") {
		return crumb.Errorf(crumb.Invalid, "%s %.60q must start with a letter or digit, and hold up to 200 of those, '.', '_' and '-'", what, id)
	}
	return nil
}

// name is that of the project's folder. A bare repository may be x.git, or x/.bare.
func (w *Workspace) name() string {
	name := filepath.Base(w.Root)
	if w.Root == w.GitDir && strings.HasPrefix(name, ".") {
		return filepath.Base(filepath.Dir(w.Root))
	}
	return strings.TrimSuffix(name, ".git")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func prefixFrom(folder string) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return !isAlphanumeric(r) })
	prefix := strings.Join(words, "-")
	if CheckID("prefix", prefix) != nil {
		return "cr"
	}
	return prefix
}
