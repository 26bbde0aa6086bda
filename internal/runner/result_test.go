package runner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestResultFilesAsModelsWriteThem(t *testing.T) {
	for file, want := range map[string]string{
		"":                   "",
		`{"verdict":"Done"}`: "",
		"{}":                 "",
		`{"verdict":null,"summary":"","issues":[],"usage":"unknown"}`:                     "",
		"```json\n{\"verdict\":\"approved\"}\n```\n":                                      `{"verdict":"approved"}`,
		"\xff\xfe{\x00\"\x00s\x00u\x00m\x00m\x00a\x00r\x00y\x00\"\x00:\x001\x00}\x00":     `{"summary":"1"}`,
		`{"VERDICT":"Needs Changes","payload":1,"failed":true}`:                           `{"verdict":"needs_changes"}`,
		`{"verdict":true,"summary":["One","Two"]}`:                                        `{"verdict":"true","summary":"One\nTwo"}`,
		`{"issues":"No test"}`:                                                            `{"issues":[{"severity":"major","description":"No test"}]}`,
		`{"issues":[null,{"Severity":"LOW","description":"Typo","file":["a"],"line":3}]}`: `{"issues":[{"severity":"minor","description":"Typo","file":"a"}]}`,
		`{"issues":[{"severity":1,"text":"Slow"}]}`:                                       `{"issues":[{"severity":"major","description":"{\"severity\":1,\"text\":\"Slow\"}"}]}`,
	} {
		path, got := filepath.Join(t.TempDir(), resultName), turn{}
		if err := os.WriteFile(path, []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		err := got.readReport(path)
		if payload := payloadOf(got.report); err != nil || string(payload) != want || usageOf(got.report) != (crumb.Usage{}) {
			t.Errorf("%q gave %s and %v, want %s", file, payload, err, want)
		}
	}
}
