package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	tiers     = 3
	staleDays = 7
	oldDays   = 30
)

// absence says why a link to n leads nowhere.
func absence(n *index.Node) string {
	if n.Exists() {
		return n.ID + ", which was deleted"
	}
	return n.ID + ", which does not exist"
}

func orphan(s *subject) []string {
	if parent := s.ParentNode(); parent != nil && !parent.Live() {
		return []string{"its parent is " + absence(parent)}
	}
	return nil
}

func tooDeep(s *subject) []string {
	if s.FreeHierarchy || s.Depth() < tiers {
		return nil
	}
	return []string{fmt.Sprintf("it is on tier %d, and the hierarchy has %d", s.Depth()+1, tiers)}
}

func typeConsistency(s *subject) []string {
	switch _, children := s.Progress(); {
	case s.FreeHierarchy:
	case s.Type.IsLeaf() && children > 0:
		return []string{"it is a " + string(s.Type) + " and has children"}
	case s.Type == crumb.Epic && s.LiveParent() != nil:
		return []string{"it is an epic and has the parent " + s.ParentNode().ID}
	}
	return nil
}

func danglingDeps(s *subject) (messages []string) {
	for _, e := range s.Edges() {
		if !e.To.Live() && !crumb.IsExternal(e.To.ID) {
			messages = append(messages, "it has a "+string(e.Type)+" edge to "+absence(e.To))
		}
	}
	return messages
}

func missingArtifacts(s *subject) (messages []string) {
	for i, path := range []*string{s.text.TestSpec, s.text.FeatureSpec, s.text.AcceptanceDoc, s.text.PlanningContext} {
		if isBlank(path) {
			continue
		}
		full := *path
		if !filepath.IsAbs(full) {
			full = filepath.Join(s.Root, full)
		}
		if _, err := os.Stat(full); err != nil {
			field := [...]string{"test_spec", "feature_spec", "acceptance_doc", "planning_context"}[i]
			messages = append(messages, "its "+field+", "+*path+", does not exist")
		}
	}
	return messages
}

func (s *subject) daysSince(t event.Time) int { return int(s.Now.Sub(t.Std()) / (24 * time.Hour)) }

func stale(s *subject) []string {
	if days := s.daysSince(s.ActiveAt); s.Status == crumb.InProgress && days >= staleDays {
		return []string{fmt.Sprintf("it is in progress, with no activity for %d days", days)}
	}
	return nil
}

func oldOpen(s *subject) []string {
	if days := s.daysSince(s.CreatedAt); s.Status == crumb.Open && days >= oldDays {
		return []string{fmt.Sprintf("it has been open for %d days", days)}
	}
	return nil
}

func closedParent(s *subject) []string {
	if parent := s.LiveParent(); parent != nil && s.Unfinished() && !parent.Unfinished() {
		return []string{"it is unfinished, and its parent " + parent.ID + " is closed"}
	}
	return nil
}

func collision(s *subject) []string {
	if !s.Contested() {
		return nil
	}
	return []string{"another issue was also created as " + s.Ref().ID + ", so that id now names neither; give one another with: cr rename " + s.ID + " NEW"}
}

func nearlyComplete(s *subject) []string {
	if closed, total := s.Progress(); s.Unfinished() && total >= 2 && closed*5 >= total*4 {
		return []string{fmt.Sprintf("%d of its %d children are closed", closed, total)}
	}
	return nil
}
