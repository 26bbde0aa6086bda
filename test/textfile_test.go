package test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestTextFilesAsEditorsSaveThem(t *testing.T) {
	const description, payload = "# Café\n\nTwo lines", "{\n  \"verdict\": \"approved\",\n  \"summary\": \"Café\"\n}"
	p := newProject(t)
	for name, save := range map[string]func(string) string{
		"plain": func(s string) string { return s + "\n" },
		"cr":    func(s string) string { return strings.ReplaceAll(s+"\n", "\n", "\r") },
		"crlf":  func(s string) string { return "\uFEFF" + strings.ReplaceAll(s+"\n", "\n", "\r\n") },
		"utf16": func(s string) string {
			s, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s + "\r\n")
			check(t, err)
			return s
		},
	} {
		p.write("description.md", save(description))
		p.write("payload.json", save(payload))
		p.write(".crumbs/config.yaml", save("format: 1\nprefix: "+name))
		id := ask[crumb.View](p, "create", name, "--description-file", "description.md").ID
		p.cr("phase", "complete", id, "serve", "--payload-file", "payload.json")
		got := p.cr("show", id, "--fields", "description,verdict_summary")
		if want := `{"description":"# Café\n\nTwo lines","verdict_summary":"Café"}` + "\n"; got != want || !strings.HasPrefix(id, name+"-") {
			t.Errorf("%s: %s is %s", name, id, got)
		}
	}
	p.write("description.md", "Caf\xe9")
	p.try("cr", "create", "Latin-1", "--description-file", "description.md").mustFail(t, 2, "description.md is not UTF-8")
}
