package crumb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// CookPayload says what was built.
type CookPayload struct {
	Intent       string    `json:"intent"`
	Approach     string    `json:"approach,omitempty"`
	FilesChanged []string  `json:"files_changed,omitempty"`
	TestsWritten []string  `json:"tests_written,omitempty"`
	Findings     []Finding `json:"findings,omitempty"`
}

// Finding is something noticed while cooking and left for later.
type Finding struct {
	Category    string `json:"category"`
	Severity    string `json:"severity"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	File        string `json:"file,omitempty"`
	FiledAs     string `json:"filed_as,omitempty"`
}

// ServePayload is a review.
type ServePayload struct {
	Verdict        Verdict       `json:"verdict"`
	BlockingIssues int           `json:"blocking_issues"`
	Summary        string        `json:"summary"`
	Issues         []ReviewIssue `json:"issues"`
}

// ReviewIssue is one point of a review.
type ReviewIssue struct {
	Severity    string `json:"severity"`
	Description string `json:"description"`
	Category    string `json:"category,omitempty"`
	File        string `json:"file,omitempty"`
	Suggestion  string `json:"suggestion,omitempty"`
}

// TidyPayload says how the work was landed.
type TidyPayload struct {
	CommitSHA    string   `json:"commit_sha,omitempty"`
	IssuesFiled  []string `json:"issues_filed,omitempty"`
	IssuesClosed []string `json:"issues_closed,omitempty"`
	// EpicMerged is true or false, or the id of the epic.
	EpicMerged codec.Raw `json:"epic_merged,omitempty"`
	PushStatus string    `json:"push_status,omitempty"`
}

// NormalPayload checks a payload against its phase and returns it as it is
// stored, with enums in lower case. No payload, or null, gives nil.
func NormalPayload(phase Phase, data []byte) (codec.Raw, error) {
	data = bytes.TrimSpace(data)
	if len(data) == 0 || string(data) == "null" {
		return nil, nil
	}
	var payload interface{ normalize() error }
	switch phase {
	case Cook:
		payload = new(CookPayload)
	case Serve:
		payload = new(ServePayload)
	case Tidy:
		payload = new(TidyPayload)
	default:
		return nil, Errorf(Invalid, "the %s phase takes no payload", phase).WithHint("only cook, serve, tidy and the phases of a workflow do")
	}
	return normalPayload(phase, data, payload)
}

// NormalWorkflowPayload is NormalPayload for a phase of a workflow. Any phase may
// give a verdict, a summary and issues, and one that has no form of its own any other key.
func NormalWorkflowPayload(phase Phase, data []byte) (codec.Raw, error) {
	stored, err := NormalPayload(phase, data)
	var keys map[string]codec.Raw
	switch {
	case err == nil:
		return stored, nil
	case codec.Strict(data, &keys) != nil:
		return nil, Errorf(Invalid, "the %s payload is not a JSON object", phase)
	case phase == Serve && codec.Strict(data, new(result)) != nil:
		return nil, err
	}
	// Readers take these keys in any case, so they are checked in any.
	shared := map[string]codec.Raw{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		for _, name := range []string{"verdict", "summary", "issues"} {
			if strings.EqualFold(key, name) {
				shared[name] = keys[key]
				delete(keys, key)
			}
		}
	}
	if (phase == Cook || phase == Tidy) && len(keys) > 0 {
		own, _ := codec.Marshal(keys) // they were just decoded
		if own, err = NormalPayload(phase, own); err != nil {
			return nil, err
		}
		clear(keys)
		_ = codec.Unmarshal(own, &keys) // it was just encoded
	}
	text, _ := codec.Marshal(shared) // they were just decoded
	if text, err = normalPayload(phase, text, new(result)); err == nil {
		err = codec.Unmarshal(text, &keys)
	}
	if err != nil {
		return nil, err
	}
	return codec.Marshal(keys)
}

// result is the part of a payload that means the same in every phase.
type result struct {
	Verdict Verdict       `json:"verdict,omitempty"`
	Summary string        `json:"summary,omitempty"`
	Issues  []ReviewIssue `json:"issues,omitempty"`
}

func (r *result) normalize() error {
	review := ServePayload{Verdict: cmp.Or(r.Verdict, Skipped), Issues: r.Issues}
	err := review.normalize()
	if r.Verdict != "" {
		r.Verdict = review.Verdict
	}
	return err
}

func normalPayload(phase Phase, data []byte, payload interface{ normalize() error }) (codec.Raw, error) {
	if err := codec.Strict(data, payload); err != nil {
		return nil, Errorf(Invalid, "the %s payload %v", phase, err).WithHint("see its fields with: cr phase complete --help")
	}
	if err := payload.normalize(); err != nil {
		return nil, Errorf(Invalid, "the %s payload is not valid: %s", phase, strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return codec.Marshal(payload)
}

func (p *CookPayload) normalize() error {
	errs := []error{required("intent", p.Intent)}
	for i := range p.Findings {
		f, at := &p.Findings[i], fmt.Sprintf("findings[%d].", i)
		errs = append(errs,
			enum(at+"category", &f.Category, "code", "project", "process"),
			enum(at+"severity", &f.Severity, "critical", "high", "medium", "low"),
			required(at+"title", f.Title))
	}
	return errors.Join(errs...)
}

func (p *ServePayload) normalize() error {
	errs := []error{enum("verdict", &p.Verdict, Verdicts()...)}
	if p.BlockingIssues < 0 {
		errs = append(errs, errors.New("blocking_issues is negative"))
	}
	if p.Issues == nil {
		p.Issues = []ReviewIssue{}
	}
	for i := range p.Issues {
		issue, at := &p.Issues[i], fmt.Sprintf("issues[%d].", i)
		errs = append(errs,
			enum(at+"severity", &issue.Severity, "critical", "major", "minor", "nit"),
			required(at+"description", issue.Description))
	}
	return errors.Join(errs...)
}

func (p *TidyPayload) normalize() error {
	var errs []error
	if string(p.EpicMerged) == "null" {
		p.EpicMerged = nil
	}
	if len(p.EpicMerged) > 0 && !strings.ContainsRune(`tf"`, rune(p.EpicMerged[0])) {
		errs = append(errs, errors.New("epic_merged takes true, false or the epic's id"))
	}
	if p.PushStatus != "" {
		errs = append(errs, enum("push_status", &p.PushStatus, "success", "failed", "skipped"))
	}
	return errors.Join(errs...)
}

func required(name, value string) error {
	if strings.TrimSpace(value) == "" {
		return errors.New(name + " is required")
	}
	return nil
}

func enum[T ~string](name string, value *T, choices ...T) error {
	*value = T(strings.ToLower(strings.TrimSpace(string(*value))))
	return OneOf(name, *value, choices)
}
