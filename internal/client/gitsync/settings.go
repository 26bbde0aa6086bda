package gitsync

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// settings are git's configuration: each key's values, in the order in which git read them.
type settings map[string][]string

// readSettings also has every later command run none of the hooks that they
// set up. From git 2.54 those run whatever core.hooksPath says.
func (g *git) readSettings(ctx context.Context) (settings, error) {
	list, err := g.run(ctx, nil, "config", "--list", "-z")
	s := settings{}
	for entry := range strings.FieldsFuncSeq(list, isNUL) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		s[key] = append(s[key], value)
	}
	// Not with -c, which could not spell a name that holds "=".
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, hook := range s.names("hook", "event") {
		number := strconv.Itoa(count)
		count++
		g.env = append(g.env, "GIT_CONFIG_KEY_"+number+"=hook."+hook+".enabled", "GIT_CONFIG_VALUE_"+number+"=false", "GIT_CONFIG_COUNT="+strconv.Itoa(count))
	}
	return s, err
}

// WithoutHooks returns what the environment of Unattended needs, so that no hook runs that the config of the repository in dir sets up.
func WithoutHooks(ctx context.Context, dir string) (env []string, err error) {
	g := newGit(dir, nil)
	inherited := len(g.env)
	_, err = g.readSettings(ctx)
	return g.env[inherited:], err
}

func (s settings) value(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (s settings) isOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(s.value(key)))
}

// names returns each NAME for which section.NAME.key is set, in order.
func (s settings) names(section, key string) (names []string) {
	for _, full := range slices.Sorted(maps.Keys(s)) {
		rest, inSection := strings.CutPrefix(full, section+".")
		if name, hasKey := strings.CutSuffix(rest, "."+key); inSection && hasKey {
			names = append(names, name)
		}
	}
	return names
}
