package beans

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	format = "beans"
	// actor signs the lines that come from beans.
	actor = "import-beans"
)

type converter struct {
	folder *Folder
	ix     *index.Index
	store  *foreign.Matcher
	out    *foreign.Source
	// byID holds the distinct beans under each id, oldest first.
	byID map[string][]*bean
	// implied are the blockers that a bean does not name itself.
	implied map[*bean][]event.Ref
	// doubted are the issues whose files cannot be read, or are old copies.
	doubted map[*index.Node]bool
}

// Convert returns the folder as events. The project says only which issue each bean is.
// A bean that has gone from the folder is left as it is.
func (f *Folder) Convert(project foreign.Project) (*foreign.Source, error) {
	// Only an edit by hand leaves a bean's time as it was, so there are no old copies with the same time.
	out := &foreign.Source{Format: format, Program: "bn", Path: f.Dir, NotIssues: len(f.Others), Problems: slices.Clone(f.problems), LeftOut: f.leftOut, Latest: true}
	if f.hmans != nil {
		out.Program = "beans"
	}
	c := &converter{f, project.Index, foreign.NewMatcher(project.Index, format, actor), out, map[string][]*bean{}, map[*bean][]event.Ref{}, map[*index.Node]bool{}}
	var ids []string
	for _, b := range f.beans {
		if c.byID[b.id] == nil {
			ids = append(ids, b.id)
		}
		c.byID[b.id] = append(c.byID[b.id], b)
	}
	for _, id := range ids {
		rivals := c.distinct(c.byID[id])
		c.byID[id] = rivals
		// Beans that were imported before keep their uids, so that none turns into another when a rival comes or goes.
		var records []*foreign.Record
		for _, b := range rivals {
			b.Record = foreign.Record{ID: id, Title: b.fields.Title, Description: b.fields.Description.Value, Created: b.fields.CreatedAt, Undated: b.fields.CreatedAt == 0}
			b.UID, records = foreign.NewUID(format, &b.Record), append(records, &b.Record)
		}
		c.store.Match(records...)
		for _, b := range rivals[1:] {
			c.report(b, "the id %s is used twice: %s is another bean, so this one is %[1]s-%.4[3]s and that one %[1]s-%.4[4]s", id, rivals[0].file, b.UID, rivals[0].UID)
		}
	}
	var all []*bean
	for _, id := range ids {
		all = append(all, c.byID[id]...)
	}
	c.link(all)
	for _, b := range all {
		c.convert(b)
	}
	return out, nil
}

func (c *converter) report(b *bean, message string, args ...any) {
	c.out.Problems = append(c.out.Problems, c.folder.path(b.file)+": "+fmt.Sprintf(message, args...))
}

// distinct returns the latest copy of each bean among files with one id, oldest bean first.
func (c *converter) distinct(files []*bean) (kept []*bean) {
	slices.SortStableFunc(files, func(a, b *bean) int {
		return cmp.Or(cmp.Compare(b.updated, a.updated), cmp.Compare(strings.Count(a.file, "/"), strings.Count(b.file, "/")))
	})
	for _, b := range files {
		// Another bean that was given the id differs in both title and time of creation.
		same := func(k *bean) bool {
			return k.fields.Title == b.fields.Title || k.fields.CreatedAt != 0 && k.fields.CreatedAt == b.fields.CreatedAt
		}
		if i := slices.IndexFunc(kept, same); i >= 0 {
			c.report(b, "the id %s is used twice: this copy was left out for the later one in %s", b.id, kept[i].file)
			c.out.Repeated = append(c.out.Repeated, b.id)
		} else {
			kept = append(kept, b)
		}
	}
	slices.SortStableFunc(kept, func(a, b *bean) int { return cmp.Compare(a.fields.CreatedAt, b.fields.CreatedAt) })
	return kept
}

// resolve returns the bean that from means by an id. bn gives an id out again
// once its bean is archived, so of several that is the last to be made before from.
func (c *converter) resolve(from *bean, role, id string) event.Ref {
	if ref, known := c.meantBefore(from, id); known {
		return ref
	}
	rivals := c.byID[id]
	if len(rivals) == 0 {
		if !from.fields.Status.Finished() && !c.ix.Taken(id) {
			c.report(from, "its %s %.60q is not among the beans that came in", role, id)
		}
		return c.store.Missing(from.UID, id)
	}
	return c.meant(from, id).ref()
}

// meant returns the bean of the folder that from means by an id, or nil.
func (c *converter) meant(from *bean, id string) (meant *bean) {
	for _, rival := range c.byID[id] {
		if meant == nil || rival.fields.CreatedAt <= from.fields.CreatedAt && rival != from {
			meant = rival
		}
	}
	return meant
}

func (b *bean) ref() event.Ref { return event.Ref{ID: b.id, UID: b.UID} }

// meantBefore returns the issue that from meant by an id when it was imported before,
// which it goes on meaning though that bean's file has gone.
func (c *converter) meantBefore(from *bean, id string) (event.Ref, bool) {
	n := c.ix.ByUID(from.UID)
	if n == nil {
		return event.Ref{}, false
	}
	rivals := c.store.Named(id)
	for _, other := range rivals {
		if len(rivals) > 1 && (n.ParentNode() == other || len(n.EdgesTo(other)) > 0) && len(foreign.Imports(other, actor)) > 0 {
			return event.Ref{ID: id, UID: other.UID}, true
		}
	}
	return event.Ref{}, false
}

func (c *converter) convert(b *bean) {
	issue := event.NewIssueEvent(event.Import, b.ref())
	issue.UpdatedAt, issue.Actor, issue.Fields, issue.Extra = b.updated, actor, b.fields, yamldoc.JSON(b.extra)
	if dotted := foreign.DottedParent(b.id); b.parent != "" || c.byID[dotted] != nil && c.folder.hmans == nil {
		issue.SetParent(c.resolve(b, "parent", cmp.Or(b.parent, dotted)))
	}
	if above := c.finishedAbove(b); above != "" {
		issue.Status = crumb.Deferred
		if c.ix.ByUID(b.UID) == nil {
			c.report(b, "is under the finished %s, where beans does not offer it as ready, so it comes in as deferred", above)
		}
	}
	blockers := c.implied[b]
	for _, id := range b.dependencies {
		blockers = append(blockers, c.resolve(b, "dependency", id))
	}
	if err := c.out.Add(issue, blockers, b.fields.CreatedAt); err != nil {
		c.report(b, "cannot be converted (%v); it was left out", err)
		c.out.LeftOut++
	} else if b.archived() && !b.fields.Status.Finished() && c.ix.ByUID(b.UID) == nil {
		c.report(b, "is archived but not closed, so it comes in as %s", b.fields.Status)
	}
}
