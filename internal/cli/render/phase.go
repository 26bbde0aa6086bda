package render

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func verdict(v crumb.Verdict) span {
	return cmp.Or(map[crumb.Verdict]style{crumb.Approved: green, crumb.NeedsChanges: yellow, crumb.VerdictBlocked: red}[v], dim).of(string(v))
}

func phaseStatus(status crumb.PhaseStatus) span {
	return map[crumb.PhaseStatus]style{crumb.Started: yellow, crumb.Completed: green, crumb.Failed: red}[status].of(string(status))
}

// gist is the one line that says most about a payload.
func gist(payload []byte) (crumb.Verdict, string) {
	var parts struct {
		Verdict   string `json:"verdict"`
		Summary   string `json:"summary"`
		Intent    string `json:"intent"`
		CommitSHA string `json:"commit_sha"`
	}
	_ = codec.Unmarshal(payload, &parts) // no payload has no gist
	return crumb.Verdict(strings.ToLower(parts.Verdict)), cmp.Or(parts.Summary, parts.Intent, parts.CommitSHA)
}

// PhaseRecords prints one record a line.
func (p *Printer) PhaseRecords(records []crumb.PhaseRecord) {
	if len(records) == 0 {
		p.Note("No phase records.")
	}
	var rows []row
	for _, r := range records {
		outcome, text := gist(r.Payload)
		text = cmp.Or(r.Reason, text)
		if r.PassedOver {
			text = strings.TrimSpace("(passed over) " + text)
		}
		if !p.Terminal {
			p.Fields(r.IssueID, p.when(r.Timestamp), string(r.Phase), string(r.Status), strconv.Itoa(r.Attempt), string(outcome), text)
			continue
		}
		result := phaseStatus(r.Status)
		if outcome != "" && r.Status == crumb.Completed { // a verdict says that too
			result = verdict(outcome)
		}
		rows = append(rows, row{text: plain.of(text), whole: true, cells: []cell{
			{dim.of(p.when(r.Timestamp))}, {bold.of(string(r.Phase)), dim.f(" #%d", r.Attempt)}, {result}, {dim.of(cost(r.Usage))},
		}})
	}
	p.table("", rows)
}

// PhaseRecorded prints the record that a write has added.
func (p *Printer) PhaseRecorded(r crumb.PhaseRecord) {
	if !p.Terminal {
		p.PhaseRecords([]crumb.PhaseRecord{r})
		return
	}
	outcome, _ := gist(r.Payload)
	p.line(cyan.of(r.IssueID), bold.f("  %s ", r.Phase), phaseStatus(r.Status), dim.f(", attempt %d", r.Attempt), plain.of("  "), verdict(outcome))
}

// LastVerdict prints a review with its points.
func (p *Printer) LastVerdict(v *crumb.LastVerdict) {
	switch {
	case v == nil:
		p.Note("No verdict yet.")
	case p.Terminal:
		p.line(cyan.of(v.IssueID), plain.of("  "), verdict(v.Verdict), dim.f("  attempt %d, %s", v.Attempt, p.when(v.Timestamp)))
		if v.Summary != "" {
			p.paragraph("", plain, v.Summary)
		}
		for _, issue := range v.Issues {
			p.reviewIssue(issue)
		}
	default:
		p.Fields(v.IssueID, string(v.Verdict), strconv.Itoa(v.Attempt), v.Summary)
		for _, issue := range v.Issues {
			p.Fields(v.IssueID, issue.Severity, issue.File, issue.Description, issue.Suggestion)
		}
	}
}

func (p *Printer) reviewIssue(issue crumb.ReviewIssue) {
	severity := cmp.Or(map[string]style{"critical": boldRed, "major": red, "minor": yellow}[issue.Severity], dim)
	p.line()
	p.line(plain.of("  "), severity.of(issue.Severity), plain.of("  "), cyan.of(issue.File))
	p.paragraph("  ", plain, issue.Description)
	if issue.Suggestion != "" {
		p.paragraph("  ", dim, "→ "+issue.Suggestion)
	}
}
