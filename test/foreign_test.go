package test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestForeignCorpusImportsOnce(t *testing.T) {
	for name, want := range map[string]struct{ issues, notYAML, usedTwice int }{
		"beans/rush-yaml":                                     {issues: 199},
		"beans/beans-md":                                      {issues: 265, notYAML: 6, usedTwice: 20},
		"plans/capsule-menu-plan.yaml":                        {issues: 18},
		"plans/capsule-menu-plan-campaign-ux.yaml":            {issues: 20},
		"plans/capsule-menu-plan-dashboard-enhancements.yaml": {issues: 22},
	} {
		t.Run(name, func(t *testing.T) {
			command := map[string]string{"beans": "import-beans", "plans": "import-plan"}[filepath.Dir(name)]
			p := newFolder(t)
			var report merge.Report
			r := p.try("cr", command, corpus(t, name), "--json")
			check(t, json.Unmarshal([]byte(r.stdout), &report))
			if report.LeftOut != want.notYAML || r.status != min(want.notYAML, 1) {
				t.Errorf("it left out %d records and exited %d", report.LeftOut, r.status)
			}
			problems := strings.Join(report.Problems, "\n")
			if strings.Count(problems, "is not valid YAML") != want.notYAML || strings.Count(problems, "is used twice") != want.usedTwice {
				t.Errorf("want %+v, got the problems:\n%s", want, problems)
			}
			if got := ask[crumb.Stats](p, "stats").Total; got != want.issues {
				t.Errorf("%d issues, want %d", got, want.issues)
			}
			before := p.read(".crumbs/issues.jsonl") + p.read(".crumbs/deps.jsonl")
			p.try("cr", command, corpus(t, name))
			if p.read(".crumbs/issues.jsonl")+p.read(".crumbs/deps.jsonl") != before {
				t.Error("a second import added lines")
			}
		})
	}
}
