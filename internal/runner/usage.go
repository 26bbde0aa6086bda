package runner

import (
	"cmp"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// plus adds usage, and leaves out a figure that no record could hold.
func plus(sum, more crumb.Usage) crumb.Usage {
	total := event.NewUsage(sum.CostUSD, float64(sum.Tokens)).Plus(event.NewUsage(more.CostUSD, float64(more.Tokens)))
	return *cmp.Or(total.Shown(), new(crumb.Usage))
}

// printed has the keys under which the agents that we know give their figures.
type printed struct {
	Type    string  `json:"type"`
	Session string  `json:"session_id"`
	IsError bool    `json:"is_error"`
	Cost    float64 `json:"total_cost_usd"`
	Usage   struct {
		Input       int64 `json:"input_tokens"`
		Output      int64 `json:"output_tokens"`
		CacheWrites int64 `json:"cache_creation_input_tokens"`
		CacheReads  int64 `json:"cache_read_input_tokens"`
	} `json:"usage"`
	ModelUsage map[string]struct {
		InputTokens, OutputTokens, CacheCreationInputTokens, CacheReadInputTokens int64
	} `json:"modelUsage"`
	Part struct {
		Cost   float64 `json:"cost"`
		Tokens struct {
			Total, Input, Output, Reasoning int64
			Cache                           struct{ Read, Write int64 }
		} `json:"tokens"`
	} `json:"part"`
	Stats struct {
		Total  int64 `json:"total_tokens"`
		Models map[string]struct {
			Tokens struct{ Total int64 }
		} `json:"models"`
	} `json:"stats"`
}

func (p *printed) usage() crumb.Usage {
	switch used, step := p.Usage, p.Part.Tokens; p.Type {
	case "result", "turn.completed": // Claude Code and Gemini CLI's stream; Codex
		// Claude Code's usage leaves out its subagents, and its modelUsage does not.
		var all int64
		for _, model := range p.ModelUsage {
			all += model.InputTokens + model.OutputTokens + model.CacheCreationInputTokens + model.CacheReadInputTokens
		}
		return crumb.Usage{CostUSD: p.Cost, Tokens: cmp.Or(all, p.Stats.Total, used.Input+used.Output+used.CacheWrites+used.CacheReads)}
	case "step_finish": // opencode
		return crumb.Usage{CostUSD: p.Part.Cost, Tokens: cmp.Or(step.Total, step.Input+step.Output+step.Reasoning+step.Cache.Read+step.Cache.Write)}
	}
	var gemini crumb.Usage
	for _, model := range p.Stats.Models {
		gemini.Tokens += model.Tokens.Total
	}
	return gemini
}
