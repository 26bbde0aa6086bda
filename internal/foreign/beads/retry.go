package beads

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// retryContext is the review that Line Cook leaves for the next attempt at a task.
type retryContext struct {
	TaskID    string      `json:"task_id"`
	Attempt   crumb.Count `json:"attempt"`
	Verdict   string      `json:"verdict"`
	Summary   string      `json:"summary"`
	WrittenAt string      `json:"written_at"`
	Issues    []struct {
		Severity   string `json:"severity"`
		Location   string `json:"location"`
		Problem    string `json:"problem"`
		Suggestion string `json:"suggestion"`
	} `json:"issues"`

	written event.Time
	payload codec.Raw
	digest  string
}

// readRetry returns nil if there is no retry context.
func readRetry(path string) (*retryContext, error) {
	data, err := codec.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	c := new(retryContext)
	if err := codec.Unmarshal(data, c); err != nil {
		return nil, err
	}
	c.written, err = event.ParseTime(c.WrittenAt)
	if err != nil {
		return nil, fmt.Errorf("has a bad written_at: %w", err)
	}
	// The file is written only to ask for another attempt.
	review := crumb.ServePayload{Verdict: verdictOf(cmp.Or(c.Verdict, string(crumb.NeedsChanges))), Summary: c.Summary, Issues: []crumb.ReviewIssue{}}
	for _, issue := range c.Issues {
		severity := severityOf(issue.Severity)
		if severity == "critical" || severity == "major" {
			review.BlockingIssues++
		}
		review.Issues = append(review.Issues, crumb.ReviewIssue{
			Severity: severity, Description: issue.Problem, File: issue.Location, Suggestion: issue.Suggestion,
		})
	}
	c.payload, err = codec.Marshal(&review)
	c.digest = fmt.Sprint(c.Attempt, " ", c.written, " ", string(c.payload))
	return c, err
}

// attachRetry gives the retry context to the issue that it is about.
func attachRetry(path string, issues []*entry) error {
	retry, err := readRetry(path)
	if retry == nil {
		return err
	}
	owners := slices.DeleteFunc(slices.Clone(issues), func(e *entry) bool {
		return e.id != retry.TaskID && (retry.TaskID != "" || !e.inProgress)
	})
	switch {
	case len(owners) == 1:
		owners[0].retry = retry
		return nil
	case retry.TaskID != "":
		return fmt.Errorf("has the task_id %q, which %d issues have", retry.TaskID, len(owners))
	default:
		return fmt.Errorf("has no task_id, while %d issues are in progress", len(owners))
	}
}

func severityOf(s string) string {
	s = strings.ToLower(strings.TrimSpace(s))
	return cmp.Or(map[string]string{"p0": "critical", "p1": "critical", "p2": "major", "p3": "minor", "p4": "nit"}[s], s)
}
