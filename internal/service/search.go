package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Search implements rpc.API.
func (s *Service) Search(ctx context.Context, p *rpc.SearchParams) (rpc.Encoded[[]crumb.View], error) {
	words := index.Words(p.Words)
	if len(words) == 0 {
		return nil, crumb.Errorf(crumb.Invalid, "search needs a word to look for")
	}
	return s.listMatches(ctx, &p.Filter, words, func(state *store.State, q index.Query) ([]*index.Node, error) {
		s.noteSearch(state)
		return state.Search(words, q, p.Limit), nil
	})
}

// noteSearch has the text indexed from the second search on: a process that searches twice is here to stay.
func (s *Service) noteSearch(state *store.State) {
	if s.searched.Swap(true) {
		state.IndexText()
	}
}
