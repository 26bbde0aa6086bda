package audit

import (
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Imported issues keep their plan as prose, so these checks look in the description too.

const enoughCriteria = 3

func isBlank(s *string) bool { return strings.TrimSpace(crumb.ValueOf(s)) == "" }

// prose is the description in lower case.
func (s *subject) prose() string { return strings.ToLower(crumb.ValueOf(s.text.Description)) }

func fewCriteria(s *subject) []string {
	if s.Type != crumb.Feature {
		return nil
	}
	listed := 0
	for _, criterion := range s.text.AcceptanceCriteria {
		// From beads the whole list arrives as one item.
		listed += max(1, countItems(criterion))
	}
	count := max(listed, countItems(section(s.prose(), "acceptance criteria")))
	if count >= enoughCriteria {
		return nil
	}
	return []string{fmt.Sprintf("the feature should have %d acceptance criteria, and has %d", enoughCriteria, count)}
}

// section returns the lines after the first heading that has the words, up to
// the first line that is neither blank, an item nor the rest of one.
func section(text, heading string) string {
	var body strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case !inside:
			inside = strings.HasPrefix(strings.TrimLeft(trimmed, "#*_ "), heading) || strings.HasPrefix(trimmed, "#") && strings.Contains(trimmed, heading)
		case isItem(trimmed):
			body.WriteString(line)
		case trimmed != "" && line[0] != ' ' && line[0] != '\t' && (body.Len() > 0 || trimmed[0] == '#'):
			return body.String()
		}
	}
	return body.String()
}

func countItems(text string) (count int) {
	for line := range strings.Lines(text) {
		if isItem(strings.TrimSpace(line)) {
			count++
		}
	}
	return count
}

func isItem(line string) bool {
	marker, _, ok := strings.Cut(line, " ")
	unnumbered := strings.TrimLeft(marker, "0123456789")
	if unnumbered != marker {
		return ok && (unnumbered == "." || unnumbered == ")")
	}
	return ok && (marker == "-" || marker == "*" || marker == "+" || marker == "•")
}

func noUserStory(s *subject) []string {
	if s.Type != crumb.Feature || !isBlank(s.text.UserStory) {
		return nil
	}
	prose := s.prose()
	told := strings.Contains(prose, "as a") && strings.Contains(prose, "i want") && strings.Contains(prose, "so that")
	return when(!told, "the feature has no user story")
}

func noDeliverable(s *subject) []string {
	return when(s.Type == crumb.Task && len(s.text.Deliverables) == 0 && !strings.Contains(s.prose(), "deliverable"), "the task names no deliverable")
}

func noPlanningContext(s *subject) []string {
	return when(s.Type == crumb.Epic && isBlank(s.text.PlanningContext) && !strings.Contains(strings.ReplaceAll(s.prose(), "*", ""), "planning context:"),
		"the epic has no planning context")
}

func noCloseReason(s *subject) []string {
	return when(s.Full && s.Status == crumb.Closed && isBlank(&s.CloseReason), "it was closed with no reason")
}

func noAcceptanceDoc(s *subject) []string {
	return when(s.Full && s.Status == crumb.Closed && s.Type == crumb.Feature && isBlank(s.text.AcceptanceDoc), "the closed feature has no acceptance doc")
}
