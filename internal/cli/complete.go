package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// completeWord is the hidden command that the shells' scripts call, with the
// words typed so far. It prints a line for each choice: the word, a tab and what it means.
const completeWord = "__complete"

// maxIssueChoices is more than anyone scrolls through, and keeps a shell quick in a large project.
const maxIssueChoices = 500

type completeCmd struct {
	words []string

	// typed is the start of the word to complete, after any --flag= in kept.
	kept, typed string
	offered     int
}

// run never fails: an error would be printed into the line that the user is typing.
func (c *completeCmd) run(ctx context.Context, a *app) error {
	if len(c.words) == 0 {
		return nil
	}
	before := c.words[:len(c.words)-1]
	c.typed = c.words[len(c.words)-1]
	if len(before) > 0 && before[0] == "help" {
		before = before[1:]
	}
	if i := slices.IndexFunc(before, func(word string) bool { return word == "-C" || word == "--directory" }); i == len(before)-1 && i >= 0 {
		return nil
	} else if i >= 0 {
		a.Dir = before[i+1]
	}
	words, rest := commands().Split(before)
	cmd, rest := commands().Find(words, rest)
	if cmd == nil {
		c.offerCommands(a, words)
		return nil
	}
	if parser, err := cmd.Parser("cr", cmd.New(), new(cmdline.Globals)); err == nil {
		c.offerArguments(rpc.OnWarning(ctx, func(crumb.Warning) {}), a, cmd, parser.Model.Node, rest)
	}
	return nil
}

func (c *completeCmd) offer(a *app, word, meaning string) {
	if strings.HasPrefix(word, c.typed) {
		c.offered++
		a.out.Fields(c.kept+word, meaning)
	}
}

func (c *completeCmd) offerCommands(a *app, words []string) {
	seen := map[string]bool{}
	for _, cmd := range commands() {
		name := strings.Fields(cmd.Name)
		if len(name) <= len(words) || !slices.Equal(name[:len(words)], words) || seen[name[len(words)]] {
			continue
		}
		word, meaning := name[len(words)], firstSentence(cmd.Summary)
		seen[word] = true
		if len(name) > len(words)+1 {
			meaning = "The " + word + " commands"
		}
		c.offer(a, word, meaning)
	}
}

// offerArguments completes a flag, a flag's value or the next argument.
func (c *completeCmd) offerArguments(ctx context.Context, a *app, cmd *command, grammar *kong.Node, before []string) {
	takesValue := func(word string) *kong.Value {
		for _, f := range grammar.Flags {
			if !f.IsBool() && (word == "--"+f.Name || word == "-"+string(f.Short)) {
				return f.Value
			}
		}
		return nil
	}
	var value *kong.Value
	position := 0
	for _, word := range before {
		if value == nil && !strings.HasPrefix(word, "-") {
			position++
		}
		value = takesValue(word)
	}
	switch flag, typed, joined := strings.Cut(c.typed, "="); {
	case value != nil:
	case joined:
		value, c.kept, c.typed = takesValue(flag), flag+"=", typed
	case strings.HasPrefix(c.typed, "-"):
		for _, f := range grammar.Flags {
			c.offer(a, "--"+f.Name, firstSentence(f.Help))
		}
	case position < len(grammar.Positional):
		value = grammar.Positional[position]
	case len(grammar.Positional) == 1 && grammar.Positional[0].IsCumulative():
		value = grammar.Positional[0]
	}
	if value != nil {
		c.offerValues(ctx, a, cmd.Name, value)
	}
}

func (c *completeCmd) offerValues(ctx context.Context, a *app, command string, value *kong.Value) {
	words := choices(command, value)
	if value.Name == "phase" {
		words = phasesOf(ctx, a)
	}
	for _, word := range words {
		c.offer(a, word, "")
	}
	if value.Flag != nil && !strings.HasPrefix(value.Flag.PlaceHolder, "ID") ||
		value.Flag == nil && !slices.Contains([]string{"id", "issue", "depends-on", "scope"}, value.Name) {
		return
	}
	// Closed issues outnumber the rest, so they come only when nothing else fits.
	scopes := []rpc.ListParams{{}, {All: true}}
	if command == "reopen" {
		scopes[0].Status = crumb.List{string(crumb.Closed)}
	}
	for _, params := range scopes {
		params.Fields = crumb.List{"id", "title"}
		views, _ := rpc.List.Call(ctx, a.client(), &params)
		for _, v := range views {
			// An id from a file can hold anything, and a shell would put it on the command line unquoted.
			if c.offered < maxIssueChoices && workspace.CheckID("id", v.ID) == nil {
				c.offer(a, v.ID, v.Title)
			}
		}
		if c.offered > 0 {
			return
		}
	}
}

// choices are the fixed words that a flag or an argument takes.
func choices(command string, value *kong.Value) []string {
	switch name := value.Name; {
	case value.Enum != "":
		return value.EnumSlice()
	case name == "status" || name == "if-status":
		return asWords(crumb.Statuses())
	case name == "type" && strings.HasPrefix(command, "dep "):
		return asWords(crumb.DepTypes())
	case name == "stage":
		return asWords(crumb.Stages())
	case name == "type" || name == "no-type":
		return asWords(crumb.Types())
	default:
		fixed := map[string]string{
			"priority": "0 1 2 3 4", "sort": "priority impact created updated id", "scope": "active full", "severity": "critical warning info",
			"gate": "all-children any-children", "graph format": "mermaid dot", "export format": "jsonl beads", "report format": "text md",
		}
		return strings.Fields(cmp.Or(fixed[name], fixed[command+" "+name]))
	}
}

// phasesOf returns the phases of the project's workflows, or the built-in ones.
func phasesOf(ctx context.Context, a *app) (words []string) {
	workflows, _ := rpc.Workflow.Call(ctx, a.client(), nil)
	for _, w := range workflows {
		for _, step := range w.Steps {
			if !slices.Contains(words, string(step.Phase)) {
				words = append(words, string(step.Phase))
			}
		}
	}
	if words == nil {
		return asWords(crumb.Phases())
	}
	return words
}

func asWords[T ~string](values []T) (words []string) {
	for _, value := range values {
		words = append(words, string(value))
	}
	return words
}
