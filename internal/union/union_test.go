package union

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

func TestMissing(t *testing.T) {
	const (
		original = `{"id":"a","title":"a secret"}`
		masked   = `{"id":"a","title":"a ******"}`
		other    = `{"id":"b"}`
	)
	erasures := new(erase.Set)
	mask, err := codec.Marshal(erasures.Mask(event.Issues, original, erase.Find(original, []string{"secret"})))
	if err != nil || !erasures.Add(`{"event_type":"erasure","id":"a","masks":[`+string(mask)+`]}`) {
		t.Fatalf("the erasure was not taken in: %v", err)
	}
	for name, c := range map[string]struct{ file, lines, want string }{
		"each line once":               {"", other + "\n" + other + "\n", other + "\n"},
		"line endings do not count":    {"\uFEFF" + other + "\r\n", other, ""},
		"erased text does not return":  {masked + "\n", original + "\n" + other, other + "\n"},
		"a masked line is no new line": {original + "\n", masked, ""},
		"a new line arrives masked":    {other + "\n", original + "\n" + masked, masked + "\n"},
	} {
		path := filepath.Join(t.TempDir(), "copy")
		if err := os.WriteFile(path, []byte(c.file), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := Missing(event.Issues, erasures, path, []byte(c.lines)); err != nil || string(got) != c.want {
			t.Errorf("%s: the file lacks %q (%v), want %q", name, got, err, c.want)
		}
		taken := 0
		for range Of(event.Issues, erasures, []byte(c.file)).Take([]byte(c.lines)) {
			taken++
		}
		if want := strings.Count(c.want, "\n"); taken != want {
			t.Errorf("%s: the set lacked %d lines, want %d", name, taken, want)
		}
	}
}
