package runner

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxValue bounds a JSON value that is read for its figures.
const maxValue = 4 << 20

// plus adds usage, and leaves out a figure that no record could hold.
func plus(sum, more crumb.Usage) crumb.Usage {
	total := event.NewUsage(sum.CostUSD, float64(sum.Tokens)).Plus(event.NewUsage(more.CostUSD, float64(more.Tokens)))
	return *cmp.Or(total.Shown(), new(crumb.Usage))
}

// meter reads cost and tokens from an agent's output as it comes. A value starts
// with a bracket at the start of a line, and ends with that line or, if it is indented, with the bracket's match.
type meter struct {
	usage crumb.Usage
	// isError is what the last result said.
	isError bool
	// session is the one that Claude Code last named, and counted how much of usage is that session's.
	session string
	counted crumb.Usage

	value []byte
	// lineStart is where the line being read starts in value, and skipping is set while one is being passed by.
	lineStart int
	skipping  bool
}

func (m *meter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		startsNothing := len(m.value) == 0 && line[0] != '{' && line[0] != '['
		m.skipping = m.skipping || startsNothing || len(m.value) > maxValue
		if m.skipping {
			m.value, m.lineStart = m.value[:0], 0
		} else {
			m.value = append(m.value, line...)
		}
		if line[len(line)-1] == '\n' {
			m.endLine()
		}
	}
	return len(p), nil
}

func (m *meter) endLine() {
	line := bytes.TrimRight(m.value[m.lineStart:], "\r\n")
	m.skipping = false
	switch {
	case len(line) == 0 || line[0] == ' ' || line[0] == '\t':
		m.lineStart = len(m.value)
	case len(line) == 1 && (line[0] == '{' || line[0] == '['):
		m.value = append(m.value[:0], line[0], '\n')
		m.lineStart = len(m.value)
	case line[0] == '{' || line[0] == '[':
		m.value = m.value[m.lineStart:]
		fallthrough
	default:
		m.readValue()
	}
}

// end reads a last line that has no line ending.
func (m *meter) end() { m.endLine() }

func (m *meter) readValue() {
	var all []printed
	switch has := func(word string) bool { return bytes.Contains(m.value, []byte(word)) }; {
	case !has("tokens") && !has("cost") && !has("is_error"):
	case m.value[0] == '[':
		_ = codec.Unmarshal(m.value, &all) // as far as it is an agent's
	default:
		all = make([]printed, 1)
		_ = codec.Unmarshal(m.value, &all[0])
	}
	for i := range all {
		m.count(&all[i])
	}
	m.value, m.lineStart = m.value[:0], 0
}

func (m *meter) count(p *printed) {
	more := plus(crumb.Usage{}, p.usage())
	if p.Type == "result" {
		m.isError = p.IsError
	}
	// Each of a Claude Code session's results has its totals so far, or zeros after a crash.
	if p.Type == "result" && p.Session != "" {
		if p.Session != m.session {
			m.session, m.counted = strings.Clone(p.Session), crumb.Usage{}
		}
		more = crumb.Usage{CostUSD: max(0, more.CostUSD-m.counted.CostUSD), Tokens: max(0, more.Tokens-m.counted.Tokens)}
		m.counted = plus(m.counted, more)
	}
	m.usage = plus(m.usage, more)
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
