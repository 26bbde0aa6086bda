package form

import (
	"reflect"
	"strings"
	"testing"
)

func TestAnyTextIsKept(t *testing.T) {
	for _, s := range []string{
		"a: b", "#x", "x #y", "- a", "-", "---", "a\n---\nb", "\nlead", "trail\n\n", " space ", "a\r\nb", "\ttab\n\tx", " a\nb", "a\n\n \nb", "null",
		"a\u0085b", "\x1b[31m", "買い物", `"quoted"`, `"a" and "b"`, `C:\new`, "[x]", "[]", "|", "a,b", "a\ntitle: b", "\n", Marker,
	} {
		f := Form{Title: s, Assignee: s, Notes: s, Design: s, Labels: []string{s, "b"}, Deliverables: []string{s, s}, Description: "---\ntitle: x"}
		if got, err := Parse(f.Text(), f); err != nil || !reflect.DeepEqual(got, f) {
			t.Errorf("%q, untouched, came back as %#v, %v", s, got, err)
		}
		// Against another base, each field is read from the file.
		if got, err := Parse(f.Text(), Form{}); s == strings.Trim(s, "\n") && (err != nil || !reflect.DeepEqual(got, f)) {
			t.Errorf("%q came back as %#v, %v", s, got, err)
		}
	}
}

func TestAValueIsTakenAsTyped(t *testing.T) {
	for typed, want := range map[string]Form{
		"title: fix: it's [WIP] #12":            {Title: "fix: it's [WIP] #12"},
		"title: !urgent &co":                    {Title: "!urgent &co"},
		"assignee: @me":                         {Assignee: "@me"},
		`assignee: ""`:                          {},
		"labels: a, b c,":                       {Labels: []string{"a", "b c"}},
		"labels: [a, b]":                        {Labels: []string{"a", "b"}},
		"deliverables: a, b":                    {Deliverables: []string{"a, b"}},
		"deliverables:\n- a: b\n\n  - [ ] c\n-": {Deliverables: []string{"a: b", "[ ] c"}},
		"notes: one\n  two\n\n":                 {Notes: "one\ntwo"},
		"notes: |\n  - a\n\n    b":              {Notes: "- a\n\n  b"},
	} {
		if got, err := Parse("---\n"+typed+"\n---", Form{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %#v, %v", typed, got, err)
		}
	}
}

func TestAMistakeIsNamedByItsLine(t *testing.T) {
	for typed, want := range map[string]string{
		"---\ntitle: a\ntitle: b\n---": "line 3: title is on line 2 too",
		"---\nnotes: a\nmore\n---":     `line 3: "more" is no field`,
		"---\ndescription: a\n---":     `line 2: "description" is no field`,
		"---\ntitle: a":                "between two lines",
		"":                             "between two lines",
	} {
		if _, err := Parse(typed, Form{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", typed, err)
		}
	}
}
