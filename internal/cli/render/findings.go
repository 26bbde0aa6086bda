package render

import (
	"cmp"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Report prints the findings of audit or doctor, on a terminal grouped by check. There, fold only counts those that are info.
func (p *Printer) Report(r crumb.Report, fold bool) {
	for _, fixed := range r.Fixed {
		p.runOn(cell{green.of("fixed: ")}, plain.of(fixed))
	}
	if !p.Terminal {
		for _, f := range r.Findings {
			p.Fields(cmp.Or(f.IssueID, "-"), string(f.Severity), f.Check, strings.TrimSuffix(f.Message+"; "+f.Hint, "; "))
		}
		return
	}
	if r.Critical+r.Warning+r.Info == 0 {
		p.line(green.of("✓ "), plain.of("No findings."))
		return
	}
	var checks []string
	groups := map[string][]crumb.Problem{}
	for _, f := range r.Findings {
		if groups[f.Check] == nil {
			checks = append(checks, f.Check)
		}
		groups[f.Check] = append(groups[f.Check], f)
	}
	var folded []row
	for _, check := range checks {
		if group := groups[check]; fold && group[0].Severity == crumb.Info {
			folded = append(folded, row{cells: []cell{{blue.of("info")}, {bold.of(check)}}, text: plain.of(Count(len(group), "finding"))})
			continue
		}
		p.findings(groups[check])
		p.line()
	}
	if len(folded) > 0 {
		p.table("", folded)
		p.Note("List those with --severity info.")
		p.line()
	}
	p.Note("%d critical, %s, %d info", r.Critical, Count(r.Warning, "warning"), r.Info)
}

func (p *Printer) findings(group []crumb.Problem) {
	first := group[0]
	severity := map[crumb.Severity]style{crumb.Critical: boldRed, crumb.Warn: yellow, crumb.Info: blue}[first.Severity]
	p.line(severity.of(string(first.Severity)), plain.of("  "), bold.of(first.Check))
	var rows []row
	for i, f := range group {
		rows = append(rows, row{cells: []cell{{cyan.of(f.IssueID)}}, text: plain.of(f.Message), whole: true})
		if f.Hint != "" && (i == len(group)-1 || group[i+1].Hint != f.Hint) {
			rows = append(rows, row{cells: []cell{{}}, text: dim.of(f.Hint), whole: true})
		}
	}
	p.table("  ", rows)
}
