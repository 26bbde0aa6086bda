package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// AssigneeList implements rpc.API.
func (s *Service) AssigneeList(ctx context.Context, _ *rpc.NoParams) ([]rpc.Assignee, error) {
	return read(ctx, s, func(state *store.State) ([]rpc.Assignee, error) {
		all, place := []rpc.Assignee{}, map[string]int{}
		for n := range state.Select(index.Query{}, false) {
			if n.Assignee == "" {
				continue
			}
			if _, known := place[n.Assignee]; !known {
				place[n.Assignee], all = len(all), append(all, rpc.Assignee{Name: n.Assignee})
			}
			if a := &all[place[n.Assignee]]; n.Unfinished() {
				a.Unfinished++
			} else {
				a.Closed++
			}
		}
		slices.SortFunc(all, func(a, b rpc.Assignee) int {
			return cmp.Or(cmp.Compare(b.Unfinished, a.Unfinished), cmp.Compare(a.Name, b.Name))
		})
		return all, nil
	})
}
