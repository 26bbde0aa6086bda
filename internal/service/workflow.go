package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/service/prompt"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Workflow implements rpc.API.
func (s *Service) Workflow(ctx context.Context, _ *rpc.NoParams) ([]crumb.Workflow, error) {
	return read(ctx, s, func(state *store.State) ([]crumb.Workflow, error) {
		_, err := s.readTemplates(state)
		return append([]crumb.Workflow{}, state.Workflows.All...), err
	})
}

// readTemplates returns the workflows' own templates by path, or the first fault in them or in the workflows.
func (s *Service) readTemplates(state *store.State) (map[string]*prompt.Template, error) {
	templates := map[string]*prompt.Template{}
	for _, w := range state.Workflows.All {
		for _, step := range w.Steps {
			if step.Prompt == "" {
				continue
			}
			template, err := s.template(state, step)
			if err == nil {
				_, err = template.Render(prompt.Sample(step))
			}
			if err != nil {
				return nil, err
			}
			templates[step.Prompt] = template
		}
	}
	return templates, state.Workflows.Fault
}

// template reads a step's own template, if it has one.
func (s *Service) template(state *store.State, step crumb.Step) (*prompt.Template, error) {
	if step.Prompt == "" {
		return prompt.BuiltIn(), nil
	}
	if pinned := s.templates[step.Prompt]; pinned != nil {
		return pinned, nil
	}
	text, err := s.store.Workspace().ReadBesideConfig(step.Prompt)
	if err != nil {
		return nil, crumb.Errorf(crumb.Failure, "%s:%d: cannot read the prompt %s: %v", workspace.ConfigFile, state.Workflows.PromptLines[step.Prompt], step.Prompt, err).
			WithHint("its path starts from the project's folder, and stays inside it")
	}
	return prompt.Parse(step.Prompt, string(text))
}

// warnOfWorkflows keeps an answer that shows no workflow, because they have a fault, from being taken for the truth.
func warnOfWorkflows(ctx context.Context, state *store.State, failure error) {
	if fault := state.Workflows.Fault; fault != nil && failure == nil {
		rpc.Warn(ctx, crumb.Warning{Message: fault.Error(), Hint: "until that is corrected, no issue shows its workflow, and close cannot check it"})
	}
}
