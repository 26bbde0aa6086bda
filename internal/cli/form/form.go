// Package form is an issue as text for an editor: its fields as YAML, and then its description.
// It works out what was changed there, and what others changed meanwhile. It does no I/O.
package form

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Form holds what can be edited. "" and an empty list are no value.
type Form struct {
	Title              string `yaml:"title"`
	Type               string `yaml:"type"`
	Status             string `yaml:"status"`
	Priority           string `yaml:"priority"`
	Assignee           string `yaml:"assignee"`
	Parent             string `yaml:"parent"`
	Labels             list   `yaml:"labels,flow"`
	Defer              string `yaml:"defer"`
	Due                string `yaml:"due"`
	Estimate           string `yaml:"estimate"`
	ExternalRef        string `yaml:"external_ref"`
	UserStory          string `yaml:"user_story"`
	AcceptanceCriteria list   `yaml:"acceptance_criteria"`
	Deliverables       list   `yaml:"deliverables"`
	Design             string `yaml:"design"`
	Notes              string `yaml:"notes"`
	Description        string `yaml:"-"`
}

// list takes a lone value for a list of one.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	*l = slices.DeleteFunc(list{node.Value}, func(item string) bool { return item == "" })
	return nil
}

// Of returns an issue's form, with its dates in the given zone.
func Of(v *crumb.View, zone *time.Location) Form {
	text := func(s *string) string { return *cmp.Or(s, new("")) }
	date := func(t *time.Time) string {
		if t == nil {
			return ""
		}
		return strings.TrimSuffix(t.In(zone).Format("2006-01-02 15:04"), " 00:00")
	}
	f := Form{
		Title: v.Title, Type: string(v.Type), Status: string(v.Status), Priority: "P" + strconv.Itoa(int(v.Priority)), Assignee: text(v.Assignee),
		Parent: text(v.Parent), Labels: v.Labels, Defer: date(v.DeferUntil), Due: date(v.DueAt), ExternalRef: text(v.ExternalRef), UserStory: text(v.UserStory),
		AcceptanceCriteria: v.AcceptanceCriteria, Deliverables: v.Deliverables, Design: text(v.Design), Notes: text(v.Notes),
		// As it will read back, so that an untouched description is not taken for a changed one.
		Description: strings.Trim(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(v.Description), "\n"),
	}
	if v.EstimatedMinutes != nil {
		f.Estimate = strconv.Itoa(*v.EstimatedMinutes)
	}
	return f
}

const fence = "---"

// Text returns the form as a file.
func (f *Form) Text() (string, error) {
	var fields bytes.Buffer
	encoder := yaml.NewEncoder(&fields)
	encoder.SetIndent(2)
	err := encoder.Encode(f)
	return fence + "\n" + fields.String() + fence + "\n\n" + f.Description + "\n", err
}

// Parse reads a file that began as the Text of base. A field whose line was taken out keeps its value.
func Parse(text string, base Form) (Form, error) {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == fence }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	end := slices.IndexFunc(lines[start+1:], isFence) + start + 1
	if start < 0 || !isFence(lines[start]) || end == start {
		return base, crumb.Errorf(crumb.Invalid, "the file must start with the fields, between two lines of %s", fence)
	}
	lines[start] = "" // which keeps the numbers of the lines in messages right
	var node yaml.Node
	err := yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")+"\n"), &node)
	f := base
	if err == nil && len(node.Content) > 0 {
		err = f.take(node.Content[0])
	}
	if err != nil {
		return base, crumb.Errorf(crumb.Invalid, "cannot read the fields: %s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")).
			WithHint("put quotes around a value that has a colon or starts with punctuation")
	}
	f.Description = strings.Trim(strings.Join(lines[end+1:], "\n"), "\n")
	return f, nil
}

// take sets the fields that a mapping has.
func (f *Form) take(mapping *yaml.Node) error {
	if mapping.Kind != yaml.MappingNode {
		return errors.New("each must be a line such as title: Fix the login form")
	}
	fields, seen := map[string]reflect.Value{}, map[string]bool{}
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		fields[keyOf(field)] = value
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		field, known := fields[key.Value]
		if !known || key.Value == "description" || seen[key.Value] {
			return fmt.Errorf("line %d: %q is no field, or is there twice", key.Line, key.Value)
		}
		seen[key.Value] = true
		keepHashes(value, cmp.Or(value.LineComment, key.LineComment))
		field.SetZero()
		if err := value.Decode(field.Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}

// keepHashes puts back what YAML takes for a comment in a line such as "title: Fix bug #12".
func keepHashes(value *yaml.Node, comment string) {
	if value.Kind == yaml.ScalarNode && value.Style == 0 && comment != "" {
		value.Value, value.Tag = strings.TrimSpace(value.Value+" "+comment), "!!str"
	}
	for _, item := range value.Content {
		keepHashes(item, item.LineComment)
	}
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return strings.Replace(key, "-", "description", 1)
}

// Changes returns the update that leads from base to the form, or nil if they are the same.
func (f *Form) Changes(base *Form) (*rpc.UpdateParams, error) {
	var (
		p      rpc.UpdateParams
		faults []error
	)
	text := func(now, was string) *string {
		if now == was {
			return nil
		}
		return &now
	}
	items := func(now, was list) crumb.List {
		if slices.Equal(now, was) {
			return nil
		}
		return append(crumb.List{}, now...)
	}
	p.Title, p.Type, p.Status, p.Assignee = text(f.Title, base.Title), text(f.Type, base.Type), text(f.Status, base.Status), text(f.Assignee, base.Assignee)
	p.Parent, p.ExternalRef, p.UserStory = text(f.Parent, base.Parent), text(f.ExternalRef, base.ExternalRef), text(f.UserStory, base.UserStory)
	p.Design, p.Notes, p.Description = text(f.Design, base.Design), text(f.Notes, base.Notes), text(f.Description, base.Description)
	p.AcceptanceCriteria, p.Deliverables = items(f.AcceptanceCriteria, base.AcceptanceCriteria), items(f.Deliverables, base.Deliverables)
	p.AddLabel, p.RemoveLabel = without(f.Labels, base.Labels), without(base.Labels, f.Labels)
	p.Priority = parsed[crumb.Priority](text(f.Priority, base.Priority), &faults)
	p.DeferUntil, p.DueAt = parsed[crumb.Date](text(f.Defer, base.Defer), &faults), parsed[crumb.Date](text(f.Due, base.Due), &faults)
	p.EstimatedMinutes = parsed[crumb.Count](text(f.Estimate, base.Estimate), &faults)
	if reflect.ValueOf(p).IsZero() {
		return nil, nil
	}
	return &p, cmp.Or(faults...)
}

func parsed[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](text *string, faults *[]error) *T {
	if text == nil {
		return nil
	}
	value := new(T)
	*faults = append(*faults, P(value).UnmarshalText([]byte(*text)))
	return value
}

func without(all, drop list) (kept crumb.List) {
	for _, item := range all {
		if !slices.Contains(drop, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
