package prompt

import (
	_ "embed" // for the built-in prompt
	"errors"
	"strings"
	"sync"
	"text/template"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

//go:embed builtin.tmpl
var builtIn string

//go:embed run.tmpl
var inRun string

// Template makes prompts.
type Template struct{ t *template.Template }

// BuiltIn returns the prompt for working or for reviewing, whichever a task is.
func BuiltIn() *Template {
	return &Template{parts().Lookup("default")}
}

// parsed is kept, since parsing takes longer than all the rest of an answer.
var parsed struct {
	once  sync.Once
	parts *template.Template
}

func parts() *template.Template {
	parsed.once.Do(func() {
		funcs := template.FuncMap{"bullets": crumb.Bullets, "quote": codec.ShellWord, "fence": fence, "trim": strings.TrimSpace}
		parsed.parts = template.Must(template.New("builtin").Funcs(funcs).Parse(builtIn + inRun))
	})
	return parsed.parts
}

// Parse reads a project's own template, which may include the parts of the built-in one.
func Parse(path, text string) (*Template, error) {
	t, err := template.Must(parts().Clone()).New(path).Parse(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return nil, fault(err)
	}
	return &Template{t}, nil
}

// Render returns the prompt for a task.
func (t *Template) Render(task *Task) (string, error) {
	var out strings.Builder
	if err := t.t.Execute(&out, task); err != nil {
		return "", fault(err)
	}
	if strings.TrimSpace(out.String()) == "" {
		return "", fault(errors.New(t.t.Name() + ":1: the prompt comes out empty"))
	}
	return strings.TrimSpace(out.String()) + "\n", nil
}

// fault keeps the library's "FILE:LINE: cause".
func fault(err error) error {
	return crumb.Errorf(crumb.Failure, "%s", strings.TrimPrefix(err.Error(), "template: ")).WithHint("correct the template, and check with: cr workflow")
}

// fence sets text off as a block of code that it cannot break out of.
func fence(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + "\n" + strings.Trim(text, "\n") + "\n" + marks
}
