package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxResult bounds a result file, since it goes in the log.
const maxResult = 256 << 10

// outcome is the part of a payload that any phase may have.
type outcome struct {
	Verdict crumb.Verdict       `json:"verdict,omitempty"`
	Summary string              `json:"summary,omitempty"`
	Issues  []crumb.ReviewIssue `json:"issues,omitempty"`
}

func outcomeOf(payload codec.Raw) (o outcome) {
	_ = codec.Unmarshal(payload, &o) // no payload has no verdict
	return o
}

// readReport returns what is wrong with the result file, if there is one.
func (t *turn) readReport(path string) error {
	info, err := os.Lstat(path)
	t.hasReported = err == nil
	if !t.hasReported {
		return nil
	}
	// A link could lead to any file, and a pipe would never end.
	if !info.Mode().IsRegular() || info.Size() > maxResult {
		return fmt.Errorf("is not a plain file of %d KB at most", maxResult>>10)
	}
	data, err := codec.ReadFile(path)
	// The prompt shows its examples in a fence, and a model may copy that.
	data = bytes.TrimSpace(bytes.TrimPrefix(bytes.Trim(data, "` \t\r\n"), []byte("json")))
	if err == nil && len(data) > 0 {
		err = codec.Unmarshal(data, &t.report)
	}
	t.isWhole = err == nil
	return err
}

// payloadOf returns what is recorded of a report, or nil if it says nothing. A model writes it by
// hand, and a slip of form must not cost a phase. Only a verdict is never guessed at.
func payloadOf(r client.Report) codec.Raw {
	if r.Payload != nil {
		return r.Payload
	}
	verdict := strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(textOf(r.Verdict)))
	if slices.Contains([]string{"done", "ok", "success", "complete", "completed"}, verdict) {
		verdict = "" // exit 0 says as much, and a review must say more
	}
	o := outcome{Verdict: crumb.Verdict(verdict), Summary: textOf(r.Summary)}
	for _, item := range listOf(r.Issues) {
		if issue := issueOf(item); issue.Description != "" {
			o.Issues = append(o.Issues, issue)
		}
	}
	if o.Verdict == "" && o.Summary == "" && o.Issues == nil {
		return nil
	}
	payload, _ := codec.Marshal(o) // strings always encode
	return payload
}

func issueOf(item codec.Raw) crumb.ReviewIssue {
	var given struct{ Severity, Description, Category, File, Suggestion codec.Raw }
	_ = codec.Unmarshal(item, &given) // what has no description is its own
	severity := strings.ToLower(textOf(given.Severity))
	switch severity {
	case "critical", "minor", "nit":
	case "low":
		severity = "minor"
	default:
		severity = "major"
	}
	return crumb.ReviewIssue{
		Severity: severity, Description: cmp.Or(textOf(given.Description), textOf(item)),
		Category: textOf(given.Category), File: textOf(given.File), Suggestion: textOf(given.Suggestion),
	}
}

// usageOf leaves at 0 a figure that is missing or is no number.
func usageOf(r client.Report) crumb.Usage {
	var given struct {
		Cost   codec.Raw `json:"cost_usd"`
		Tokens codec.Raw `json:"tokens"`
	}
	_ = codec.Unmarshal(r.Usage, &given)
	cost, _ := strconv.ParseFloat(strings.TrimPrefix(textOf(given.Cost), "$"), 64)
	tokens, _ := strconv.ParseFloat(textOf(given.Tokens), 64)
	return plus(crumb.Usage{}, crumb.Usage{CostUSD: cost, Tokens: int64(tokens)})
}

// listOf takes a value that is no list as a list of one.
func listOf(value codec.Raw) (items []codec.Raw) {
	if len(value) > 0 && codec.Unmarshal(value, &items) != nil {
		return []codec.Raw{value}
	}
	return items
}

// textOf gives a string's text, a line for each item of a list, and anything else as it is written.
func textOf(value codec.Raw) string {
	var lines []string
	for _, item := range listOf(value) {
		var text string
		if codec.Unmarshal(item, &text) != nil {
			text = string(item)
		}
		lines = append(lines, text)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
