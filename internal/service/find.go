package service

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// find returns the one issue with this id, which may be a tombstone. A read may leave out the prefix.
func find(state *store.State, id string) (*index.Node, error) {
	if id == "" {
		return nil, crumb.Errorf(crumb.Invalid, "an issue's id is required")
	}
	switch found := state.Lookup(id); len(found) {
	case 1:
		return found[0], nil
	case 0:
		if uid, byUID := strings.CutPrefix(id, crumb.ByUID); byUID && state.ByUID(uid) != nil {
			return state.ByUID(uid), nil
		}
		err := crumb.Errorf(crumb.NotFound, "no issue has the id %q", id)
		if renamed := state.Renamed(id); len(renamed) > 0 {
			err.RenamedTo = index.IDs(renamed)
			return nil, err.WithHint("it was renamed to %s", someIDs(renamed))
		}
		if fits := withPrefix(state, id); len(fits) > 1 && !state.Writing {
			return nil, crumb.Errorf(crumb.Ambiguous, "%s could be %s", id, someIDs(fits)).WithHint("give the whole id")
		} else if len(fits) == 1 && !state.Writing {
			return fits[0], nil
		}
		if near := nearMisses(state, id); len(near) > 0 {
			return nil, err.WithHint("did you mean %s?", strings.Join(near, " or "))
		}
		return nil, err.WithHint("look for it with: cr search WORDS")
	default:
		choices := make([]string, len(found))
		for i, n := range found {
			choices[i] = n.ID + " (" + strconv.Quote(n.Title) + ")"
		}
		slices.Sort(choices)
		return nil, crumb.Errorf(crumb.Ambiguous, "%d issues were created as %s: %s", len(found), id, strings.Join(choices, " and ")).
			WithHint("name the one that you mean by its longer id")
	}
}

// withPrefix returns the issues whose id is this one after the project's prefix, or after any that has no dash.
// Failing those, it takes any prefix. A deleted issue gives way to one that is not.
func withPrefix(state *store.State, id string) []*index.Node {
	var ranks [4][]*index.Node
	var names []string
	suffix := "-" + id
	for name := range state.Names() {
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		prefix := strings.TrimSuffix(name, suffix)
		for _, n := range slices.DeleteFunc(state.Lookup(name), func(n *index.Node) bool { return n.Ref().ID != name }) {
			rank := 0
			if prefix != state.Config.Prefix && strings.Contains(prefix, "-") {
				rank = 2
			}
			if !n.Live() {
				rank++
			}
			ranks[rank] = append(ranks[rank], n)
		}
	}
	for _, fits := range ranks {
		if len(fits) > 0 {
			index.ByID.Sort(fits)
			return fits
		}
	}
	return nil
}

// nearMisses returns up to three of the ids closest to a mistyped one.
func nearMisses(state *store.State, id string) (near []string) {
	id = strings.ToLower(strings.TrimSpace(id))
	most, suffix := min(2, len(id)/3), "-"+id
	byDistance := make([][]string, most+1)
	for name := range state.Names() {
		distance := most + 1
		if have := strings.ToLower(name); strings.HasSuffix(have, suffix) {
			distance = 0
		} else if gap := len(have) - len(id); gap >= -most && gap <= most {
			distance = levenshtein.ComputeDistance(id, have)
		}
		if distance <= most {
			byDistance[distance] = append(byDistance[distance], name)
		}
	}
	for i := 0; i <= most && near == nil; i++ {
		slices.Sort(byDistance[i])
		for _, name := range byDistance[i] {
			if len(near) < 3 && slices.ContainsFunc(state.Lookup(name), func(n *index.Node) bool { return n.ID == name }) {
				near = append(near, name)
			}
		}
	}
	return near
}

func findLive(state *store.State, id string) (*index.Node, error) {
	n, err := find(state, id)
	if err == nil && !n.Live() {
		return nil, crumb.Errorf(crumb.NotFound, "%s was deleted", id).WithHint("see when and by whom with: cr history %s", n.ID)
	}
	return n, err
}

func findAll(state *store.State, targets rpc.Targets, lookup func(*store.State, string) (*index.Node, error)) (nodes []*index.Node, err error) {
	ids := targets.All()
	if len(ids) == 0 || slices.Contains(targets.IDs, "") {
		ids = []string{""}
	}
	nodes = make([]*index.Node, len(ids))
	for i, id := range ids {
		nodes[i], err = lookup(state, id)
		if err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func distinct(lists ...[]*index.Node) []*index.Node {
	seen := map[*index.Node]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(n *index.Node) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated
	})
}
