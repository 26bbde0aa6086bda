package service

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/service/prompt"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Pin reads the config and its templates for the last time, and returns the workflows. Tasks that
// have none get cook, and with review serve after it. No other call may be in progress.
func (s *Service) Pin(ctx context.Context, review bool) ([]crumb.Workflow, error) {
	var templates map[string]*prompt.Template
	flows, err := read(ctx, s, func(state *store.State) (flows workflow.Set, err error) {
		templates, err = s.readTemplates(state)
		if err != nil {
			return flows, err
		}
		flows.All = slices.Clone(state.Workflows.All)
		if flows.For(crumb.Task, false) == nil {
			flows.All = append(flows.All, workflow.Plain(review))
		} else if review {
			rpc.Warn(ctx, crumb.Warning{Message: "--review adds nothing: the config has a workflow for tasks", Hint: "see it with: cr workflow"})
		}
		return flows, nil
	})
	if err == nil {
		s.templates = templates
		s.store.Pin(&flows)
	}
	return flows.All, err
}

// Transcript implements rpc.API.
func (s *Service) Transcript(ctx context.Context, p *rpc.TranscriptParams) (rpc.TranscriptResult, error) {
	return read(ctx, s, func(state *store.State) (result rpc.TranscriptResult, err error) {
		n, err := find(state, p.ID)
		if err != nil {
			return result, err
		}
		result.Final = !n.Unfinished() || n.Stuck()
		result.Text, result.End, err = s.store.RunFiles().Transcript(n.UID, p.Offset)
		return result, err
	})
}
