package beans

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// goalID is the id of a root goal that names none.
const goalID = "bean"

// bean is one file, converted as far as it can be without the others.
type bean struct {
	// file is the path inside the folder.
	file         string
	id, parent   string
	dependencies []string
	// blocking are the beans that wait for this one.
	blocking []string
	// produces and requires name artifacts, by which siblings wait for each other.
	produces, requires []string
	fact               bool
	updated            event.Time
	fields             event.Fields
	extra              []yamldoc.Field
	claimedBy          string
	flaws              []*yamldoc.Error

	// Record is set for each conversion.
	foreign.Record
}

// parseBean returns nil for a file that was never meant as a bean, such as a README.
func parseBean(file string, data []byte, hmans *dialect) (*bean, error) {
	front, body := splitFrontMatter(data)
	doc, err := yamldoc.Parse(front)
	stem := stemOf(file)
	nameID, goal := idInName(stem, front, hmans), strings.EqualFold(strings.TrimSuffix(file, path.Ext(file)), goalID)
	named := nameID != "" || goal
	if hmans != nil {
		goal, named = false, hasHmansName(path.Base(file))
	}
	switch {
	case !named && !looksLikeBean(front, doc), hmans != nil && !strings.EqualFold(path.Ext(file), ".md"):
		return nil, nil
	case err != nil:
		return nil, err
	case doc.Kind != yamldoc.Map:
		return nil, &yamldoc.Error{Cause: "has neither front matter nor YAML keys"}
	}

	b := &bean{file: file, fields: event.Fields{Type: crumb.Task, Status: crumb.Open, Priority: event.To(crumb.DefaultPriority)}}
	if hmans != nil {
		b.fill(doc, b.setHmans)
	} else {
		b.fill(doc, b.set)
	}
	if goal {
		nameID, stem = goalID, "Project goal"
	}
	if (goal || b.fact) && !b.fields.Status.Finished() {
		b.fields.Status = crumb.Pinned
	}
	b.id = cmp.Or(b.id, nameID)
	// That tool goes by the name. Where a name is not of its making, a key says more.
	if hmans != nil && named {
		b.id = nameID
	}
	if b.id == "" {
		return nil, &yamldoc.Error{Cause: "has no id"}
	} else if err := workspace.CheckID("its id", b.id); err != nil {
		return nil, &yamldoc.Error{Cause: err.Error()}
	}
	if b.fields.Title == "" && !goal {
		b.flaws = append(b.flaws, &yamldoc.Error{Cause: "has no title, so the file's name stands in"})
	}
	if !slices.Contains(crumb.Statuses(), b.fields.Status) && b.fields.Status != draft {
		b.flaws = append(b.flaws, &yamldoc.Error{Cause: fmt.Sprintf("has the unknown status %.60q, which is kept but never ready", b.fields.Status)})
	}
	if conflict := conflictIn(data); conflict != nil {
		b.flaws = append(b.flaws, conflict)
	}
	b.finish(stem, body)
	return b, nil
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// idInName returns the id that a file's name gives, or "".
func idInName(stem string, front []byte, hmans *dialect) string {
	if hmans != nil {
		return hmans.idOf(stem, front)
	}
	if id, _, _ := strings.Cut(stem, "-"); strings.Trim(id, ".0123456789") == "" {
		return id
	}
	return ""
}

// fill gives each key to set, and keeps as extra those that it has no use for.
func (b *bean) fill(doc *yamldoc.Value, set func(string, *yamldoc.Value) (bool, error)) {
	for _, field := range doc.Fields {
		if field.Value.Kind == yamldoc.Null {
			continue
		}
		used, err := set(field.Name(), field.Value)
		if err != nil {
			b.flaws = append(b.flaws, &yamldoc.Error{Line: field.Line, Cause: "cannot use its " + field.Key + " (" + err.Error() + ")"})
			field.Key = "beans_" + field.Key // so that no export takes it for the field itself
		}
		if !used || err != nil {
			b.extra = append(b.extra, field)
		}
	}
}

// conflictIn returns the first of git's conflicts in a file, or nil.
func conflictIn(data []byte) *yamldoc.Error {
	if numbers := (jsonl.Block{Data: data, First: 1}).Conflicts(); len(numbers) > 0 && bytes.Contains(data, []byte("\n>>>>>>>")) {
		return &yamldoc.Error{Line: numbers[0], Cause: "has git's conflict markers"}
	}
	return nil
}

// splitFrontMatter returns the YAML of a file, with its lines where they were,
// and the text after it. bn has written plain YAML under .md names, so a name says nothing.
func splitFrontMatter(data []byte) (front []byte, body string) {
	offset, open := 0, false
	for line := range bytes.Lines(data) {
		switch text := string(bytes.TrimRight(line, " \t\n")); {
		case text == "---" && open:
			return data[:offset], strings.TrimLeft(string(data[offset+len(line):]), "\n")
		case text == "---":
			open = true
		case text != "" && !open:
			return data, ""
		}
		offset += len(line)
	}
	return data, ""
}

// looksLikeBean reports whether there is an id or a title. doc is nil if the text is not YAML.
func looksLikeBean(front []byte, doc *yamldoc.Value) bool {
	if doc == nil {
		text := "\n" + strings.TrimSpace(string(front))
		// Prose may have a line that starts with title too.
		return strings.Contains(text, "\nid:") || strings.HasPrefix(text, "\ntitle:") || strings.HasPrefix(text, "\n---") && strings.Contains(text, "\ntitle:")
	}
	return slices.ContainsFunc(doc.Fields, func(f yamldoc.Field) bool { return f.Name() == "id" || f.Name() == "title" })
}

// set takes in one key, and reports whether the model has a place for it.
func (b *bean) set(key string, v *yamldoc.Value) (used bool, err error) {
	f, text := &b.fields, strings.TrimSpace(v.Prose())
	if prose := b.prose(key); prose != nil {
		*prose = event.IfAny(v.Prose())
		return true, nil
	}
	switch key {
	case "title":
		f.Title = text
	case "acceptance", "acceptance_criteria":
		f.AcceptanceCriteria.Value = append(f.AcceptanceCriteria.Value, v.Strings()...)
	case "labels":
		f.Labels = v.Strings()
	case "dependencies":
		b.dependencies = v.Strings()
	case "produces":
		b.produces = v.Strings()
		return false, nil
	case "requires":
		b.requires = v.Strings()
		return false, nil
	case "bean_type":
		b.fact = strings.EqualFold(text, "fact")
		return false, nil
	case "claimed_by":
		b.claimedBy = text
		return false, nil
	default:
		used, err = b.setWord(key, text, v.Kind)
		if used && v.Kind != yamldoc.Scalar {
			err = errors.New("it is not a single value")
		}
		return used, err
	}
	return true, nil
}

// prose returns the field of free text that a key fills, or nil.
func (b *bean) prose(key string) *event.Opt[string] {
	f := &b.fields
	return map[string]*event.Opt[string]{
		"description": &f.Description, "design": &f.Design, "notes": &f.Notes,
		"verify": &f.Verify, "assignee": &f.Assignee, "close_reason": &f.CloseReason,
	}[key]
}

// setWord is set for the keys that take one word, number or time.
func (b *bean) setWord(key, text string, kind yamldoc.Kind) (used bool, err error) {
	f := &b.fields
	if kind != yamldoc.Scalar {
		text = ""
	}
	switch key {
	case "id":
		b.id = text
	case "parent":
		b.parent = text
	case "type", "issue_type":
		f.Type = cmp.Or(crumb.NormalType(text), f.Type)
	case "status":
		f.Status = cmp.Or(crumb.NormalStatus(text), f.Status)
	case "priority":
		var priority crumb.Priority
		if err = priority.UnmarshalJSON([]byte(text)); err == nil {
			f.Priority = event.To(priority)
		}
	case "attempts":
		f.Attempts, err = parseCount(text)
	case "max_attempts":
		f.MaxAttempts, err = parseCount(text)
	case "created_at":
		f.CreatedAt, err = event.ParseTime(text)
	case "updated_at":
		b.updated, err = event.ParseTime(text)
	case "closed_at":
		f.ClosedAt, err = event.ParseTime(text)
	default:
		return false, nil
	}
	return true, err
}

func parseCount(text string) (event.Opt[int], error) {
	var count crumb.Count
	err := count.UnmarshalText([]byte(text))
	return event.IfAny(max(int(count), 0)), err
}

// finish fills in what the keys left open.
func (b *bean) finish(fallbackTitle, body string) {
	f := &b.fields
	f.Title = cmp.Or(f.Title, fallbackTitle)
	body = strings.TrimRightFunc(body, unicode.IsSpace)
	if body != "" && body != strings.TrimSpace(f.Description.Value) {
		f.Description = event.To(strings.TrimLeft(f.Description.Value+"\n\n"+body, "\n"))
	}
	f.AcceptanceCriteria.Set = len(f.AcceptanceCriteria.Value) > 0
	if f.Status == crumb.InProgress && !f.Assignee.Set {
		f.Assignee = event.IfAny(b.claimedBy)
	}
	b.updated = cmp.Or(b.updated, f.ClosedAt, f.CreatedAt)
}
