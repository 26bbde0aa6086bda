package index_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
)

// FuzzLogs checks that no log can crash the index, that only JSON is taken in, and that only JSON comes out.
func FuzzLogs(f *testing.F) {
	f.Add([]byte(`{"id":"a","uid":"u","title":"T","updated_at":"2027-01-01T00:00:00Z","parent":"b","priority":"P1","labels":["x"],"defer_until":"2030-01-01"}
{"id":"b","event_type":"import","issue_type":"epic","description":"\u00e9","extra":{"pinned":1},"deliverables":["d"],"max_attempts":1}
{"id":"a","event_type":"gate","command":"true","exit_status":1,"txn":"t","txn_size":2,"order":"2027-01-02 00:00"}
{"id":"a","event_type":"comment","text":"hi","txn":"t","txn_size":2}`),
		[]byte(`{"from_id":"a","to_id":"b","type":"waits-for","metadata":"{\"gate\":\"any-children\"}","created_at":"2027-01-01T00:00:00+01:00"}`),
		[]byte(`{"issue_id":"a","phase":"serve","attempt":2,"payload":{"verdict":"APPROVED","summary":"s","issues":[{"severity":"nit"}]}}`))
	f.Fuzz(func(t *testing.T, issues, deps, phases []byte) {
		var (
			decoder event.Decoder
			h       event.Head
		)
		ix := index.New(0)
		for log, data := range (event.Batch{event.Issues: issues, event.Deps: deps, event.Phases: phases}) {
			jsonl.Block{Data: data}.Each(func(_ int, line []byte) error {
				err := decoder.Decode(event.Log(log), string(line), &h)
				if err == nil {
					if ix.Add(&h); !json.Valid(line) {
						t.Errorf("took in %q", line)
					}
				}
				return err
			})
		}
		ix.Settle(event.At(minute(0)))
		describe(ix)
		for n := range ix.All() {
			out, err := codec.Marshal([]any{present.Detail(ix, n, nil), present.History(n), present.PhaseHistory(n), present.LastVerdict(n)})
			if err != nil || !json.Valid(out) || !utf8.Valid(out) {
				t.Errorf("%v: %q", err, out)
			}
		}
	})
}
