package merge

import (
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// adapt frees the hierarchy if what comes in does not fit three tiers.
func (d *draft) adapt(config *workspace.Config) {
	d.Prefix = config.Prefix
	if config.Hierarchy == workspace.Free {
		return
	}
	for _, r := range d.records.all {
		if why := d.misfit(r); why != "" {
			config.Hierarchy, d.FreedHierarchy = workspace.Free, &why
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
func (d *draft) misfit(r *record) string {
	if r.deleted || r.parent == "" || !d.changed[r.Issue.UID] && !d.changed[r.parent] {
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
		switch parent := d.live(uid); {
		case parent == nil:
		case parent.issueType.IsLeaf():
			return fmt.Sprintf("the %s %s has children", parent.issueType, parent.Issue.ID)
		case !parent.issueType.Holds(r.issueType):
			return fmt.Sprintf("the %s %s is under the %s %s", r.issueType, r.Issue.ID, parent.issueType, parent.Issue.ID)
		}
	}
	above := r
	for range 3 {
		above = d.live(above.parent)
		if above == nil {
			return ""
		}
	}
	return r.Issue.ID + " is below the third tier"
}

func (d *draft) live(uid string) *record {
	if r := d.records.byUID[uid]; r != nil && !r.deleted {
		return r
	}
	return nil
}
