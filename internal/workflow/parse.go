package workflow

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Set is a project's workflows. The zero Set has none.
type Set struct {
	// Fault says by file and line why they could not be read. Then there are none to go by, and what needs one must fail.
	Fault error
	All   []crumb.Workflow
	// PromptLines has the line that names each template.
	PromptLines map[string]int
}

// For returns the workflow of an issue, or nil.
func (s *Set) For(issueType crumb.Type, hasChildren bool) Steps {
	switch isParentType := issueType == crumb.Epic || issueType == crumb.Feature; {
	case s == nil || hasChildren && !isParentType:
		return nil
	case hasChildren:
		return s.named(issueType)
	case !isParentType && s.named(issueType) != nil:
		return s.named(issueType)
	}
	return s.named(crumb.Task)
}

func (s *Set) named(key crumb.Type) Steps {
	for _, w := range s.All {
		if w.For == key {
			return w.Steps
		}
	}
	return nil
}

// Parse reads the workflows key of a config file.
func Parse(file string, node *yaml.Node) *Set {
	p := &parser{file: file, set: Set{PromptLines: map[string]int{}}}
	p.eachEntry(node, "workflows", func(key, value *yaml.Node) {
		name := crumb.NormalType(key.Value)
		if err := crumb.OneOf("the workflow", name, crumb.Types()); err != nil {
			p.fail(key, "%v", err)
		}
		p.set.All = append(p.set.All, crumb.Workflow{For: name, Steps: p.steps(name, value)})
	})
	if p.set.Fault != nil {
		return &Set{Fault: p.set.Fault}
	}
	return &p.set
}

type parser struct {
	file string
	set  Set
}

// fail keeps the first fault.
func (p *parser) fail(at *yaml.Node, format string, args ...any) {
	p.set.Fault = cmp.Or[error](p.set.Fault,
		crumb.Errorf(crumb.Failure, "%s:%d: %s", p.file, at.Line, fmt.Sprintf(format, args...)).WithHint("correct it, and check with: cr workflow"))
}

func resolve(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func isNull(node *yaml.Node) bool { return node.Kind == 0 || node.ShortTag() == "!!null" }

func (p *parser) eachEntry(node *yaml.Node, what string, visit func(key, value *yaml.Node)) {
	node = resolve(node)
	if node.Kind != yaml.MappingNode && !isNull(node) {
		p.fail(node, "%s takes keys with values", what)
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := strings.ToLower(pair[0].Value)
		if seen[name] {
			p.fail(pair[0], "%s has %q twice", what, name)
		}
		seen[name] = true
		visit(pair[0], resolve(pair[1]))
	}
}

func (p *parser) steps(name crumb.Type, list *yaml.Node) (steps Steps) {
	if list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		p.fail(list, "the %s workflow takes a list of phases, such as: - phase: cook", name)
		return nil
	}
	for _, item := range list.Content {
		step := crumb.Step{MaxAttempts: DefaultAttempts}
		p.eachEntry(item, "a phase", func(key, value *yaml.Node) { p.field(&step, steps, key, value) })
		if step.Phase == "" {
			p.fail(item, "this entry of the %s workflow names no phase", name)
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *parser) field(step *crumb.Step, earlier Steps, key, value *yaml.Node) {
	name, text := strings.ToLower(key.Value), strings.TrimSpace(value.Value)
	if err := crumb.OneOf("the key", name, []string{"phase", "reviews", "max_attempts", "prompt", "run", "timeout"}); err != nil {
		p.fail(key, "%v", err)
	} else if value.Kind != yaml.ScalarNode || isNull(value) || text == "" {
		p.fail(key, "%s takes one value", name)
	}
	switch name {
	case "phase":
		step.Phase = crumb.NormalPhase(text)
		if valid, _ := regexp.MatchString(`^[\pL\pN][\pL\pN._-]{0,59}$`, text); !valid || step.Phase == "probe" {
			p.fail(value, "a phase cannot be named %.60q: use letters, digits, '.', '_' and '-', and not the word probe", text)
		} else if earlier.Index(step.Phase) >= 0 {
			p.fail(value, "the phase %s comes twice in this workflow", step.Phase)
		}
	case "reviews":
		step.Reviews = crumb.NormalPhase(text)
		if earlier.Index(step.Reviews) < 0 {
			p.fail(value, "reviews names %.60q, which is not an earlier phase of this workflow", text)
		}
	case "max_attempts":
		step.MaxAttempts, _ = strconv.Atoi(text)
		if step.MaxAttempts < 1 {
			p.fail(value, "max_attempts %.40q is not a whole number, 1 or more", text)
		}
	case "prompt":
		step.Prompt, p.set.PromptLines[text] = text, value.Line
		if !filepath.IsLocal(text) {
			p.fail(value, "the prompt %.100q is not a path inside the project", text)
		}
	case "run":
		step.Run = text
	case "timeout":
		if err := step.Timeout.UnmarshalText([]byte(text)); err != nil || step.Timeout == 0 {
			p.fail(value, "timeout %.40q is not a duration such as 90s or 10m", text)
		}
	}
}
