package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// place is a title under one parent, which identifies an item.
type place struct {
	parent *item
	title  string
}

// names are the ways in which one item can refer to another.
type names struct {
	byID    map[string]*item
	byPlace map[place]*item
	byTitle map[string][]*item
}

// check resolves the references between items, and notes the faults that show only between them.
func (p *Plan) check() {
	known := p.names()
	for _, it := range p.items {
		for _, name := range it.dependsOn {
			if other := p.resolve(known, it, "depends_on", name); other != nil {
				it.blockers = append(it.blockers, other)
			}
		}
		for _, name := range it.blocks {
			other := p.resolve(known, it, "blocks", name)
			if other == nil {
				continue
			}
			// Real plans use the key in both senses, and only the documented one can be taken.
			other.blockers = append(other.blockers, it)
			if other.position < it.position {
				p.warn(name.Line, "blocks makes the earlier %s wait for this %s; for the other way round, write depends_on", other, it.fields.Type)
			}
		}
	}
	p.checkDeadlocks()
}

func (p *Plan) names() names {
	known := names{map[string]*item{}, map[place]*item{}, map[string][]*item{}}
	for _, it := range p.items {
		for _, id := range []string{it.planID, it.fields.ExternalRef.Value} {
			if first := known.byID[id]; first != nil && first != it {
				p.fault(it.line, "the id %.60q is already that of %s", id, first)
			} else if id != "" {
				known.byID[id] = it
			}
		}
		at := place{it.parent, it.fields.Title}
		if first := known.byPlace[at]; first != nil {
			p.fault(it.line, "the title %.60q is already used in the same list, on line %d", at.title, first.line)
		} else if at.title != "" {
			known.byPlace[at], known.byTitle[at.title] = it, append(known.byTitle[at.title], it)
		}
	}
	return known
}

// resolve finds an item by id, else by title: among its siblings, else in the whole plan.
func (p *Plan) resolve(known names, from *item, key string, v *yamldoc.Value) *item {
	name := oneLine(v.Prose())
	sibling, titled := known.byPlace[place{from.parent, name}], known.byTitle[name]
	switch {
	case name == "":
	case known.byID[name] != nil:
		return known.byID[name]
	case sibling != nil && sibling != from:
		return sibling
	case len(titled) == 1:
		return titled[0]
	case len(titled) > 1:
		p.fault(v.Line, "%s names %.60q, which is the title on both line %d and line %d; give one an id, and name that", key, name, titled[0].line, titled[1].line)
	default:
		p.fault(v.Line, "%s names %.100q, which is no id or title in the plan%s", key, name, p.suggest(name))
	}
	return nil
}

func (p *Plan) suggest(name string) (suggestion string) {
	// Each suggestion costs a look at the whole plan.
	if len(p.faults)*len(p.items) > 100_000 || len(name) > crumb.MaxTitle {
		return ""
	}
	best := 1 + len(name)/5
	for _, it := range p.items {
		for _, other := range []string{it.fields.Title, it.planID, it.fields.ExternalRef.Value} {
			if gap := len(other) - len(name); other == "" || max(gap, -gap) >= best {
				continue
			}
			if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other)); distance < best {
				best, suggestion = distance, "; did you mean "+strconv.Quote(other)+"?"
			}
		}
	}
	return suggestion
}

// checkDeadlocks puts the bare graph in an index of its own, so that a deadlock means what it does in a store.
func (p *Plan) checkDeadlocks() {
	for i, it := range p.items {
		it.ref = event.Ref{ID: it.String(), UID: strconv.Itoa(i)}
	}
	var (
		graph foreign.Source
		err   error
	)
	for _, it := range p.items {
		issue, blockers := it.event(event.Fields{})
		err = cmp.Or(err, graph.Add(issue, blockers, 0))
	}
	ix := index.New(0)
	if err := cmp.Or(err, graph.Load(ix)); err != nil {
		p.fault(0, "cannot be checked for deadlocks: %v", err)
		return
	}
	nodes := make([]*index.Node, len(p.items))
	for i, it := range p.items {
		nodes[i] = ix.ByUID(it.ref.UID)
	}
	for _, cycle := range index.Cycles(nodes) {
		first, _ := strconv.Atoi(cycle.First().UID)
		p.fault(p.items[first].line, "deadlock: %s", cycle)
	}
}
