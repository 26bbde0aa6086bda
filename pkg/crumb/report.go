package crumb

// Severity ranks the findings of audit and doctor.
type Severity string

// The severities. A critical finding makes cr exit 1.
const (
	Critical Severity = "critical"
	Warn     Severity = "warning"
	Info     Severity = "info"
)

// Problem is one finding of audit or doctor.
type Problem struct {
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	IssueID  string   `json:"issue_id,omitempty"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
}

// Report is the result of audit or doctor.
type Report struct {
	Findings []Problem `json:"findings"`
	Critical int       `json:"critical"`
	Warning  int       `json:"warning"`
	Info     int       `json:"info"`
	// Fixed says what --fix did.
	Fixed []string `json:"fixed,omitempty"`
}

// NewReport orders findings by severity, keeping their order within each, and counts them.
func NewReport(findings []Problem, fixed []string) Report {
	r := Report{Findings: make([]Problem, 0, len(findings)), Fixed: fixed}
	take := func(severity Severity) (count int) {
		for _, f := range findings {
			if f.Severity == severity {
				r.Findings = append(r.Findings, f)
				count++
			}
		}
		return count
	}
	r.Critical = take(Critical)
	r.Warning = take(Warn)
	r.Info = take(Info)
	return r
}
