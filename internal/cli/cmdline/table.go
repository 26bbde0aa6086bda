// Package cmdline reads a command line. It holds what cr's grammar and the bd
// shim's have in common, and runs no command.
//
// Start-up is cr's whole budget, and kong's cost grows with its grammar. So the
// command is picked from a table, and kong is given that one alone.
package cmdline

import (
	"slices"
	"strings"
)

// Command is a row of a table.
type Command[R any] struct {
	// Name is one word or two. Aliases are other spellings.
	Name    string
	Aliases []string
	// Section, Summary and Example are for help.
	Section, Summary, Example string
	// New returns the struct that the arguments parse into.
	New func() R
}

// Table is a program's commands.
type Table[R any] []Command[R]

// Split takes out the first two words, which may name a command, from among the global flags.
func (t Table[R]) Split(args []string) (words, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "-C" || arg == "--directory" || arg == "--actor" || arg == "--claim") && i+1 < len(args):
			rest = append(rest, arg, args[i+1])
			i++
		case arg == "--" || len(words) == 2 || len(words) == 1 && !t.IsGroup(words[0]) && words[0] != "help":
			return words, append(rest, args[i:]...)
		case strings.HasPrefix(arg, "-") && (arg != "-" || len(words) == 0):
			rest = append(rest, arg)
		default:
			words = append(words, arg)
		}
	}
	return words, rest
}

// IsGroup reports whether word is the first of some command's two.
func (t Table[R]) IsGroup(word string) bool {
	return t.index(func(name string) bool {
		return strings.HasPrefix(name, word) && strings.HasPrefix(name[len(word):], " ")
	}) >= 0
}

// Find returns the command that the words name, or nil, and its arguments. A second word that is not part of its name is one.
func (t Table[R]) Find(words, rest []string) (*Command[R], []string) {
	for size := len(words); size > 0; size-- {
		typed := strings.Join(words[:size], " ")
		if i := t.index(func(name string) bool { return name == typed }); i >= 0 {
			return &t[i], slices.Concat(words[size:], rest)
		}
	}
	return nil, nil
}

func (t Table[R]) index(matches func(name string) bool) int {
	return slices.IndexFunc(t, func(c Command[R]) bool { return matches(c.Name) || slices.ContainsFunc(c.Aliases, matches) })
}
