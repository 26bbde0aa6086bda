package runner

import (
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// These are shortened from what Codex 0.177, opencode 1.19 and Gemini CLI 0.72 print. Claude Code's follow its documentation.
const (
	codexOutput = `{"type":"turn.started"}
{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"{\"type\":\"result\",\"total_cost_usd\":9}\n"}}
{"type":"turn.completed","usage":{"input_tokens":4000,"cached_input_tokens":1600,"cache_write_input_tokens":0,"output_tokens":200,"reasoning_output_tokens":80}}
`
	opencodeStep = `{"type":"step_finish","sessionID":"s","part":{"type":"step-finish","tokens":{"total":1050,"input":600,"output":30,"reasoning":20,"cache":{"write":0,"read":400}},"cost":0.00275}}
`
	geminiOutput = `{
  "session_id": "s",
  "response": "Done.",
  "stats": {
    "models": {
      "large": {
        "tokens": {"input": 2400, "prompt": 4000, "candidates": 120, "total": 4200, "cached": 1600, "thoughts": 80},
        "roles": {"main": {"tokens": {"total": 4200}}}
      },
      "small": {
        "tokens": {"total": 100}
      }
    }
  }
}`
	geminiStream = `{"type":"message","role":"assistant","content":"Done.","delta":true}
{"type":"result","status":"success","stats":{"total_tokens":2100,"input_tokens":2000,"output_tokens":60,"models":{"large":{"total_tokens":2100}}}}
`
	claudeMessage = `{"type":"assistant","session_id":"a","message":{"usage":{"input_tokens":7,"output_tokens":1}}}`
	claudeResult  = `{"type":"result","subtype":"success","is_error":false,"session_id":"a","total_cost_usd":0.25,` +
		`"usage":{"input_tokens":1,"output_tokens":2,"cache_creation_input_tokens":30,"cache_read_input_tokens":400},"modelUsage":{` +
		`"large":{"inputTokens":1,"outputTokens":2,"cacheCreationInputTokens":30,"cacheReadInputTokens":400,"costUSD":0.2,"contextWindow":200000},` +
		`"small":{"inputTokens":5000,"costUSD":0.05}}}`
	claudeLater = `{"type":"result","session_id":"a","total_cost_usd":0.3,"usage":{"input_tokens":567},"modelUsage":{"large":{"inputTokens":6000}}}`
	claudeCrash = `{"type":"result","subtype":"error_during_execution","is_error":true,"session_id":"a","total_cost_usd":0,"modelUsage":{}}`
)

func TestMeter(t *testing.T) {
	lines := func(all ...string) string { return strings.Join(all, "\n") + "\n" }
	for _, c := range []struct {
		name, output string
		cost         float64
		tokens       int64
		isError      bool
	}{
		{"nothing", "", 0, 0, false},
		{"prose", lines("It cost 5 tokens", "[cost] 5", "{tokens}", "  "+claudeResult), 0, 0, false},
		{"Codex", codexOutput, 0, 4200, false},
		{"opencode", opencodeStep + opencodeStep, 0.0055, 2100, false},
		{"opencode with no total", strings.Replace(opencodeStep, `"total":1050,`, "", 1), 0.00275, 1050, false},
		{"Gemini CLI", geminiOutput, 0, 4300, false},
		{"Gemini CLI among prose", lines("Loading", geminiOutput, "Bye"), 0, 4300, false},
		{"Gemini CLI's stream", geminiStream, 0, 2100, false},
		{"CRLF", strings.ReplaceAll(lines(geminiOutput), "\n", "\r\n"), 0, 4300, false},
		{"blank lines in a value", strings.ReplaceAll(geminiOutput, "\n", "\n\n"), 0, 4300, false},
		{"Claude Code with a subagent", claudeResult, 0.25, 5433, false},
		{"Claude Code's stream", lines(claudeMessage, claudeResult), 0.25, 5433, false},
		{"Claude Code's array", lines("[" + claudeMessage + "," + claudeResult + "]"), 0.25, 5433, false},
		{"an indented array", lines("[", "  "+claudeMessage+",", "  "+claudeResult, "]"), 0.25, 5433, false},
		{"braces and quotes in text", `[{"text":"}\"{\\"},` + claudeResult + "]", 0.25, 5433, false},
		{"an object after a tag", lines("[tool] " + claudeResult), 0, 0, false},
		{"a result with only usage", `{"type":"result","usage":{"input_tokens":1,"output_tokens":2,"cache_creation_input_tokens":30,"cache_read_input_tokens":400}}`, 0, 433, false},
		{"two results of one session", lines(claudeResult, claudeLater), 0.3, 6000, false},
		{"two sessions", lines(claudeResult, strings.Replace(claudeLater, `"a"`, `"b"`, 1)), 0.55, 11433, false},
		{"a crash keeps what was spent", lines(claudeResult, claudeCrash), 0.25, 5433, true},
		{"an error that was got over", lines(claudeCrash, claudeResult), 0.25, 5433, false},
		{"an error with no figures", `{"type":"result","subtype":"success","is_error":true}`, 0, 0, true},
		{"a tool's error", `{"type":"tool_result","is_error":true}`, 0, 0, false},
		{"a value that never ends", "{\n  \"a\": 1,\n" + claudeResult, 0.25, 5433, false},
		{"impossible figures", lines(`{"type":"result","total_cost_usd":1e300,"usage":{"input_tokens":-5}}`) + opencodeStep, 0.00275, 1050, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			check := func(pieces ...string) {
				t.Helper()
				m := meterOf(t, pieces...)
				if want := (crumb.Usage{CostUSD: c.cost, Tokens: c.tokens}); m.usage != want || m.isError != c.isError {
					t.Fatalf("got %+v and error %t, want %+v and %t, from %q", m.usage, m.isError, want, c.isError, pieces)
				}
			}
			for i := range len(c.output) + 1 {
				check(c.output[:i], c.output[i:])
			}
			check(strings.Split(c.output, "")...)
		})
	}
}

func TestMeterReadsPastAHugeObject(t *testing.T) {
	huge := `{"text":"` + strings.Repeat("x", 2*maxObject)
	for name, output := range map[string]string{
		"on a line of its own": huge + `"}` + "\n" + claudeResult,
		"that never ends":      "[" + huge + "\n" + claudeResult,
		"in the same list":     "[" + huge + `"},` + claudeResult + "]\n",
	} {
		if m := meterOf(t, output); m.usage.CostUSD != 0.25 || cap(m.value.object) >= 2*maxObject {
			t.Errorf("after one %s, it read $%v and holds %d bytes", name, m.usage.CostUSD, cap(m.value.object))
		}
	}
}

func meterOf(t *testing.T, pieces ...string) *meter {
	t.Helper()
	m := new(meter)
	for _, piece := range pieces {
		if n, err := m.Write([]byte(piece)); n != len(piece) || err != nil {
			t.Fatalf("it took %d of %d bytes: %v", n, len(piece), err)
		}
	}
	return m
}
