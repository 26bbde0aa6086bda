package bd

import (
	"context"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type deleteCmd struct {
	IDs      []string `arg:"" optional:"" name:"id" help:"The issues' whole ids."`
	FromFile string   `placeholder:"FILE" help:"Read more ids from FILE, one a line."`
	Cascade  bool     `help:"Delete all that depends on them too, children included."`
	// Force is bd's confirmation, which is no reason to overrule an issue's holder.
	Force  bool `short:"f" help:"Delete them. Without this, they are only listed."`
	DryRun bool `help:"Only list them, even with --force."`
}

type deletion struct {
	// Deleted is an id if one was named without --cascade, and else a list.
	Deleted    any      `json:"deleted"`
	Count      int      `json:"deleted_count"`
	Edges      int      `json:"dependencies_removed"`
	Labels     int      `json:"labels_removed"`
	References int      `json:"references_updated"`
	Orphaned   []string `json:"orphaned_issues"`
}

func (c *deleteCmd) run(ctx context.Context, s *Shim) error {
	asked, doomed, err := c.choose(ctx, s)
	if err != nil {
		return err
	}
	if !c.Force || c.DryRun {
		// As in bd, a preview is text even with --json.
		s.Out.Line("DELETE PREVIEW: nothing has changed. With --force and no --dry-run, this deletes:")
		s.Out.Issues(viewsOf(doomed))
		return nil
	}
	connected, err := s.connected(ctx, doomed[:len(asked)])
	if err != nil {
		return err
	}
	report := survey(doomed)
	report.Deleted = asked
	if len(asked) == 1 && !c.Cascade {
		report.Deleted = asked[0]
	}
	views, err := rpc.Delete.Call(ctx, s.Client(), &rpc.IssuesParams{Targets: targetsOf(doomed)})
	if err == nil {
		report.References, err = s.markReferences(ctx, asked, connected, idsOf(views))
	}
	return s.Answer(report, err, func() { s.Out.Changed("Deleted", views...) })
}

// choose returns the ids that were asked for, each once, and all the issues that go.
func (c *deleteCmd) choose(ctx context.Context, s *Shim) (asked []string, doomed []crumb.Detail, err error) {
	if c.FromFile != "" {
		text, err := cmdline.ReadText(c.FromFile)
		if err != nil {
			return nil, nil, err
		}
		for line := range strings.Lines(text) {
			if id := strings.TrimSpace(line); id != "" && id[0] != '#' {
				c.IDs = append(c.IDs, id)
			}
		}
	}
	if len(c.IDs) == 0 || slices.Contains(c.IDs, "") {
		return nil, nil, crumb.Errorf(crumb.Invalid, "bd delete needs an id")
	}
	asked = rpc.Targets{IDs: c.IDs}.All()
	for _, id := range asked {
		d, err := s.findExact(ctx, id)
		if err != nil {
			return nil, nil, err
		}
		doomed = append(doomed, *d)
	}
	if !c.Cascade {
		return asked, doomed, nil
	}
	tree, err := s.reach(ctx, doomed, up, math.MaxInt)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range tree[len(asked):] {
		doomed = append(doomed, *r.detail)
	}
	return asked, doomed, nil
}

// survey counts what goes with the issues.
func survey(doomed []crumb.Detail) (report deletion) {
	goes := map[string]bool{}
	for i := range doomed {
		goes[doomed[i].ID] = true
	}
	for i := range doomed {
		report.Labels += len(doomed[i].Labels)
		report.Edges += len(edgesFrom(&doomed[i]))
		for _, e := range edgesTo(&doomed[i]) {
			if !goes[e.From] {
				report.Edges++
				report.Orphaned = append(report.Orphaned, e.From)
			}
		}
	}
	slices.Sort(report.Orphaned)
	report.Count, report.Orphaned = len(doomed), slices.Compact(report.Orphaned)
	return report
}

// connected returns the other issues that share an edge with one of these.
func (s *Shim) connected(ctx context.Context, issues []crumb.Detail) (others []crumb.Detail, err error) {
	seen := map[string]bool{}
	for _, way := range []direction{down, up} {
		near, err := s.reach(ctx, issues, way, 1)
		if err != nil {
			return nil, err
		}
		for _, r := range near[len(issues):] {
			if !seen[r.ID] {
				seen[r.ID], others = true, append(others, *r.detail)
			}
		}
	}
	return others, nil
}

// markReferences turns each id into [deleted:ID] in the text of the connected issues. As in bd, its count includes those that are gone too.
func (s *Shim) markReferences(ctx context.Context, ids []string, connected []crumb.Detail, gone []string) (changed int, err error) {
	ctx = rpc.OnWarning(ctx, func(crumb.Warning) {}) // each write would say that it replaces a text
	for _, id := range ids {
		mention := regexp.MustCompile(`(^|[^A-Za-z0-9_-])(` + regexp.QuoteMeta(id) + `)($|[^A-Za-z0-9_-])`)
		mark := func(text *string) *string {
			if text == nil || !mention.MatchString(*text) {
				return nil
			}
			*text = mention.ReplaceAllString(*text, "${1}[deleted:${2}]${3}")
			return text
		}
		for i := 0; err == nil && i < len(connected); i++ {
			d := &connected[i]
			content := rpc.Content{Description: mark(&d.Description), Notes: mark(d.Notes), Design: mark(d.Design)}
			for i := range d.AcceptanceCriteria {
				if mark(&d.AcceptanceCriteria[i]) != nil {
					content.AcceptanceCriteria = d.AcceptanceCriteria
				}
			}
			if reflect.ValueOf(content).IsZero() {
				continue
			}
			changed++
			if !slices.Contains(gone, d.ID) {
				_, err = rpc.Update.Call(ctx, s.Client(), &rpc.UpdateParams{Targets: rpc.Targets{ID: d.ID}, Content: content})
			}
		}
	}
	return changed, err
}
