package bd

import (
	"context"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// details fetches issues by their whole ids, in that order and each once.
func (s *Shim) details(ctx context.Context, ids []string) ([]crumb.Detail, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return rpc.Show.Call(ctx, s.Client(), &rpc.ShowParams{Targets: rpc.Targets{IDs: ids}})
}

// findExact is find for the places where bd takes only a whole id.
func (s *Shim) findExact(ctx context.Context, id string) (*crumb.Detail, error) {
	found, err := s.details(ctx, []string{id})
	switch {
	case err != nil:
		return nil, err
	case found[0].ID != id:
		return nil, crumb.Errorf(crumb.NotFound, "no issue has the id %q", id).WithHint("here bd takes the whole id, such as %s", found[0].ID)
	}
	return &found[0], refuseDeleted(&found[0])
}

// checkWhole refuses an id in a filter that lacks its prefix. The service would take it, and bd would find nothing.
func (s *Shim) checkWhole(ctx context.Context, id string) (err error) {
	if id != "" {
		_, err = s.findExact(ctx, id)
	}
	return err
}

// find returns the issue that an id, or a part of one, names.
func (s *Shim) find(ctx context.Context, typed string) (*crumb.Detail, error) {
	found, err := s.details(ctx, []string{typed})
	if neverNamed(err) || err == nil && found[0].ID != typed && !strings.HasPrefix(typed, crumb.ByUID) {
		var id string
		if id, err = s.complete(ctx, typed); err == nil {
			found, err = s.details(ctx, []string{id})
		}
	}
	if err != nil {
		return nil, err
	}
	return &found[0], refuseDeleted(&found[0])
}

// neverNamed is false for an id that was renamed, which is a part of the ids that its children kept.
func neverNamed(err error) bool {
	return crumb.IsKind(err, crumb.NotFound) && len(crumb.AsError(err).RenamedTo) == 0
}

// refuseDeleted stops where bd goes on to take the id for a part of another, and so closes t-10 for t-1.
func refuseDeleted(d *crumb.Detail) error {
	if d.Status == crumb.Tombstone {
		return crumb.Errorf(crumb.NotFound, "%s was deleted", d.ID).WithHint("see when and by whom with: cr history %s", d.ID)
	}
	return nil
}

// findAll returns each issue once.
func (s *Shim) findAll(ctx context.Context, typed []string) (all []crumb.Detail, err error) {
	for _, id := range typed {
		d, err := s.find(ctx, id)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(had crumb.Detail) bool { return had.ID == d.ID }) {
			all = append(all, *d)
		}
	}
	return all, nil
}

func targetsOf(details []crumb.Detail) (t rpc.Targets) {
	for i := range details {
		t.IDs = append(t.IDs, details[i].ID)
	}
	return t
}

// complete matches as bd does: the id less its prefix, or else the only one that holds the text after its first hyphen.
func (s *Shim) complete(ctx context.Context, typed string) (string, error) {
	prefix, err := s.prefix()
	if err != nil {
		return "", err
	}
	part := strings.TrimPrefix(typed, prefix)
	if _, err := s.details(ctx, []string{prefix + part}); !neverNamed(err) {
		return prefix + part, err
	}
	all, err := s.everything(ctx, "id")
	if err != nil {
		return "", err
	}
	var same, holding []string
	for i := range all {
		id := all[i].ID
		switch hash := id[strings.Index(id, "-")+1:]; {
		case hash == part:
			same = append(same, id)
		case strings.Contains(hash, part):
			holding = append(holding, id)
		}
	}
	if len(same) > 0 {
		holding = same
	}
	switch slices.Sort(holding); len(holding) {
	case 0:
		return "", crumb.Errorf(crumb.NotFound, "no issue has the id %q, or one that holds it", typed).WithHint("look for it with: bd search WORDS")
	case 1:
		return holding[0], nil
	default:
		return "", crumb.Errorf(crumb.Ambiguous, "%q is part of %d ids, such as %s and %s", typed, len(holding), holding[0], holding[1]).WithHint("give more of the id")
	}
}

// prefix is what the project's ids start with, hyphen and all.
func (s *Shim) prefix() (string, error) {
	ws, err := s.Client().Workspace()
	if err != nil {
		return "", err
	}
	config, err := ws.LoadConfig()
	return config.Prefix + "-", err
}

// everything returns some fields of each issue that has not been deleted.
func (s *Shim) everything(ctx context.Context, fields ...string) ([]crumb.View, error) {
	q := new(query)
	q.need(fields...)
	return s.matching(ctx, q)
}
