package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestPrimeStaysUnder2KB(t *testing.T) {
	for name, c := range map[string]struct {
		id, text string
		memories int
	}{
		"ordinary":   {"", strings.Repeat("word ", 100), 0},
		"memories":   {"", strings.Repeat("word ", 10), 30},
		"wide":       {"", strings.Repeat("𝔘", 500), 30},
		"escaped":    {"", strings.Repeat("\"\\\x7f\x01\n\u2028", 500), 30},
		"long ids":   {strings.Repeat("é", 150), "x", 0},
		"absurd ids": {strings.Repeat("\x7f", 5000), "x", 30},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			const at = "2027-01-01T00:00:00Z"
			for i := range 30 {
				id := fmt.Sprint("t-", i, c.id)
				issue, _ := json.Marshal(map[string]string{
					"id": id, "title": c.text, "assignee": c.text, "status": []string{"open", "in_progress"}[i%2], "created_at": at, "updated_at": at,
				})
				review, _ := json.Marshal(map[string]any{
					"id": fmt.Sprint("ph-", i), "issue_id": id, "phase": "serve", "status": "completed", "timestamp": at, "payload": map[string]string{"verdict": "needs_changes"},
				})
				p.appendTo(".crumbs/issues.jsonl", string(issue)+"\n")
				if i < c.memories {
					memory, _ := json.Marshal(map[string]string{"event_type": "memory", "id": "mem-" + id, "text": c.text, "updated_at": at})
					p.appendTo(".crumbs/issues.jsonl", string(memory)+"\n")
				}
				p.appendTo(".crumbs/phases.jsonl", string(review)+"\n")
			}
			text, data := p.cr("prime"), p.cr("prime", "--json")
			if len(text) >= 2000 || len(data) >= 2000 || name != "absurd ids" && strings.Count(text, "\nt-") < 3 {
				t.Errorf("%d bytes of text and %d of JSON:\n%s", len(text), len(data), text)
			}
		})
	}
}
