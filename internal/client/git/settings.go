package git

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Settings are git's configuration: each key's values, in the order in which git read them.
type Settings map[string][]string

// ReadSettings also has every later command run none of the hooks that they
// set up. From git 2.54 those run whatever core.hooksPath says.
func (g *Program) ReadSettings(ctx context.Context) (Settings, error) {
	list, err := g.Run(ctx, nil, "config", "--list", "-z")
	s := Settings{}
	for entry := range Fields(list) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		s[key] = append(s[key], value)
	}
	// Not with -c, which could not spell a name that holds "=".
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, hook := range s.Names("hook", "event") {
		number := strconv.Itoa(count)
		count++
		g.Setenv("GIT_CONFIG_KEY_"+number+"=hook."+hook+".enabled", "GIT_CONFIG_VALUE_"+number+"=false", "GIT_CONFIG_COUNT="+strconv.Itoa(count))
	}
	return s, err
}

// Value returns the one that counts, or "". Of a key, only a subsection keeps its capitals.
func (s Settings) Value(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsOn reads a boolean.
func (s Settings) IsOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(s.Value(key)))
}

// Names returns each NAME for which section.NAME.key is set, in order.
func (s Settings) Names(section, key string) (names []string) {
	for _, full := range slices.Sorted(maps.Keys(s)) {
		rest, inSection := strings.CutPrefix(full, section+".")
		if name, hasKey := strings.CutSuffix(rest, "."+key); inSection && hasKey {
			names = append(names, name)
		}
	}
	return names
}
