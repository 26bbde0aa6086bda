package runner

import (
	"bytes"
	"cmp"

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
	usage   crumb.Usage
	isError bool

	value []byte
	// lineStart is where the line being read starts in value, and skipping is set while one is being passed by.
	lineStart int
	skipping  bool
}

func (m *meter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		startsNothing := len(m.value) == 0 && line[0] != '{' && line[0] != '['
		if m.skipping = m.skipping || startsNothing || len(m.value) > maxValue; m.skipping {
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
	switch m.skipping = false; {
	case len(line) == 0:
	case line[0] == ' ' || line[0] == '\t':
		m.lineStart = len(m.value)
	case len(line) == 1 && (line[0] == '{' || line[0] == '['):
		m.value = append(m.value[:0], line[0], '\n')
		m.lineStart = len(m.value)
	case line[0] == '{' || line[0] == '[':
		m.value = m.value[m.lineStart:]
		fallthrough
	default:
		m.end()
	}
}

// end reads the value in hand.
func (m *meter) end() {
	var all []printed
	if !bytes.Contains(m.value, []byte("tokens")) && !bytes.Contains(m.value, []byte("cost")) {
		all = nil
	} else if m.value[0] == '[' {
		_ = codec.Unmarshal(m.value, &all) // as far as it is an agent's
	} else {
		all = make([]printed, 1)
		_ = codec.Unmarshal(m.value, &all[0])
	}
	for i := range all {
		m.usage, m.isError = plus(m.usage, all[i].usage()), m.isError || all[i].Type == "result" && all[i].IsError
	}
	m.value, m.lineStart = m.value[:0], 0
}

// printed has the keys under which the agents that we know give their figures.
type printed struct {
	Type    string  `json:"type"`
	IsError bool    `json:"is_error"`
	Cost    float64 `json:"total_cost_usd"`
	Usage   struct {
		Input       int64 `json:"input_tokens"`
		Output      int64 `json:"output_tokens"`
		CacheWrites int64 `json:"cache_creation_input_tokens"`
		CacheReads  int64 `json:"cache_read_input_tokens"`
	} `json:"usage"`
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
		return crumb.Usage{CostUSD: p.Cost, Tokens: used.Input + used.Output + used.CacheWrites + used.CacheReads + p.Stats.Total}
	case "step_finish": // opencode
		return crumb.Usage{CostUSD: p.Part.Cost, Tokens: cmp.Or(step.Total, step.Input+step.Output+step.Reasoning+step.Cache.Read+step.Cache.Write)}
	}
	var gemini crumb.Usage
	for _, model := range p.Stats.Models {
		gemini.Tokens += model.Tokens.Total
	}
	return gemini
}
