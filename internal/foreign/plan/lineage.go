package plan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Plans share titles: Foundation, Polish, Write tests. So before any item looks for its issue, the epics
// of other plans are set aside. In doubt an epic is new: a duplicate shows, where work that is born closed does not.

// ownRoots leaves out the roots that came from another file, unless this plan is mostly that one under a new name.
// A copy that gives one of them a new title, beside the original, is a template in use again.
func (m *matcher) ownRoots(roots []*item) []*earlier {
	byFile := map[string][]*earlier{}
	for _, e := range m.children[""] {
		byFile[e.file()] = append(byFile[e.file()], e)
	}
	ours, other := itemWords(roots), map[string]bool{}
	for name, issues := range byFile {
		if m.isOther(name) {
			theirs := m.issueWords(issues)
			other[name] = overlap(ours.headings, theirs.headings) <= 0 || overlap(ours.all, theirs.all) <= 0 ||
				!m.replaces(name) && m.retitlesAny(roots, issues)
		}
	}
	return slices.DeleteFunc(slices.Clone(m.children[""]), func(e *earlier) bool { return other[e.file()] })
}

// fileOf returns the file that a root belongs to. It stays with the one that it came from, until that has gone: the plan was renamed.
func (p *Plan) fileOf(it *item) string {
	if it.parent != nil {
		return ""
	}
	if it.earlier == nil {
		return p.file
	}
	if p.replaces(it.earlier.file()) {
		return p.file
	}
	return it.earlier.extra().File
}

// replaces reports whether the plan's file is in the work tree, and the other has gone from it.
func (p *Plan) replaces(other string) bool {
	inTree := func(name string) bool {
		_, err := os.Stat(filepath.Join(p.top, name))
		return err == nil
	}
	return p.file != "" && inTree(p.file) && !inTree(other)
}

// retitlesAny reports whether an issue whose title no root has is much like a root whose title no issue has.
func (m *matcher) retitlesAny(roots []*item, issues []*earlier) bool {
	left := slices.DeleteFunc(slices.Clone(issues), func(e *earlier) bool {
		return slices.ContainsFunc(roots, func(it *item) bool { return it.fields.Title == e.Title })
	})
	return len(left) > 0 && slices.ContainsFunc(roots, func(it *item) bool {
		return !slices.ContainsFunc(issues, func(e *earlier) bool { return it.fields.Title == e.Title }) &&
			slices.ContainsFunc(left, func(e *earlier) bool { return m.alike(it, e) })
	})
}

func (m *matcher) isOther(file string) bool { return file != "" && m.file != "" && file != m.file }

// continues reports whether a root is an edit of an issue with its title: over half of what the smaller one holds is in the other.
// Half is enough in the same file, while some of the work is still to do.
func (m *matcher) continues(it *item, e *earlier) bool {
	ours, theirs := itemWords([]*item{it}).all, m.issueWords([]*earlier{e}).all
	delete(ours, e.Title)
	delete(theirs, e.Title)
	lead := overlap(ours, theirs)
	return lead > 0 || lead == 0 && (len(ours) == 0 || len(theirs) == 0 || m.hasWorkLeft(e) && !m.isOther(e.file()))
}

// overlap is above zero if over half of the smaller set is in the other, and zero for half.
func overlap(ours, theirs map[string]bool) int {
	return 2*shared(ours, theirs) - min(len(ours), len(theirs))
}

func (m *matcher) hasWorkLeft(e *earlier) bool {
	below := m.children[e.Node.UID]
	return len(below) == 0 && e.Node.Unfinished() || slices.ContainsFunc(below, m.hasWorkLeft)
}

// words are the titles and texts of some trees. headings are the titles above their tasks.
type words struct{ all, headings map[string]bool }

func (w words) add(kind crumb.Type, title string, texts []string) {
	maps.Copy(w.all, set(append(texts, title)))
	if kind != crumb.Task {
		w.headings[title] = true
	}
}

func itemWords(items []*item) words {
	w := words{map[string]bool{}, map[string]bool{}}
	for queue := slices.Clone(items); len(queue) > 0; queue = append(queue[1:], queue[0].children...) {
		w.add(queue[0].fields.Type, queue[0].fields.Title, queue[0].texts())
	}
	return w.orAll()
}

func (m *matcher) issueWords(issues []*earlier) words {
	w := words{map[string]bool{}, map[string]bool{}}
	for queue := slices.Clone(issues); len(queue) > 0; queue = append(queue[1:], m.children[queue[0].Node.UID]...) {
		w.add(queue[0].Type, queue[0].Title, m.issueTexts(queue[0]))
	}
	return w.orAll()
}

// orAll gives a plan that is only tasks something to be known by.
func (w words) orAll() words {
	if len(w.headings) == 0 {
		w.headings = w.all
	}
	return w
}
