package merge

import (
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// adapt frees the hierarchy if what comes in does not fit three tiers.
func (p *plan) adapt(config *workspace.Config) {
	if p.Prefix = config.Prefix; config.Hierarchy == workspace.Free {
		return
	}
	for _, r := range p.records.all {
		if why := p.misfit(r); why != "" {
			config.Hierarchy, p.FreedHierarchy = workspace.Free, &why
			return
		}
	}
}

func freeHierarchy(ws *workspace.Workspace) error {
	config, err := ws.LoadConfig()
	if err != nil {
		return err
	}
	config.Hierarchy = workspace.Free
	return ws.SaveConfig(config)
}

// misfit says how a record breaks the three tiers, if it does.
func (p *plan) misfit(r *record) string {
	if r.deleted || r.parent == "" || !p.changed[r.Issue.UID] && !p.changed[r.parent] {
		return ""
	}
	if r.issueType == crumb.Epic {
		return fmt.Sprintf("the epic %s has a parent", r.Issue.ID)
	}
	parents := []string{r.parent}
	for _, e := range r.edges {
		if e.Link.Type == crumb.ParentChild {
			parents = append(parents, e.Link.To.UID)
		}
	}
	for _, uid := range parents {
		switch parent := p.live(uid); {
		case parent == nil:
		case parent.issueType.IsLeaf():
			return fmt.Sprintf("the %s %s has children", parent.issueType, parent.Issue.ID)
		case !parent.issueType.Holds(r.issueType):
			return fmt.Sprintf("the %s %s is under the %s %s", r.issueType, r.Issue.ID, parent.issueType, parent.Issue.ID)
		}
	}
	above := r
	for range 3 {
		if above = p.live(above.parent); above == nil {
			return ""
		}
	}
	return r.Issue.ID + " is below the third tier"
}

func (p *plan) live(uid string) *record {
	if r := p.records.byUID[uid]; r != nil && !r.deleted {
		return r
	}
	return nil
}
