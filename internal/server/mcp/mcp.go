// Package mcp serves the API to models, as MCP tools on standard input and output.
//
// It is a client like cr: it uses the daemon if one runs, and it runs gates
// itself. A model's input has had no review, so every call is in the agent's
// role. It holds no rule about issues, and cr does not link it.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type server struct {
	client *client.Client
	gates  client.Gates
}

// Serve answers until standard input or ctx ends. It needs no project to start:
// agents start their servers in any folder, and one that failed would stay down.
func Serve(ctx context.Context, c *client.Client, gates client.Gates) error {
	s := server{c, gates}
	instructions := instructions
	if c.Assignment() != nil {
		instructions = "Crumbs is this project's issue tracker. " + crumb.WorkerRules
	}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "crumbs", Title: "Crumbs", Version: build.Version()}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		input := t.input()
		protocol.AddTool(t.describe(input), func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			call, cancel := context.WithCancel(rpc.As(call, rpc.AgentRole))
			defer cancel()
			defer context.AfterFunc(ctx, cancel)() // the protocol waits for its calls, and a gate would keep it
			return s.answer(call, t, input, request.Params.Arguments), nil
		})
	}
	if err := protocol.Run(ctx, &sdk.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

// wrapped is a result that is not an object, with the notes on it: some clients show a model this in place of the text.
type wrapped struct {
	Result json.RawMessage `json:"result"`
	Notes  []string        `json:"notes,omitempty"`
}

// answer gives a failure as a result too, because a model sees results and not protocol errors.
func (s server) answer(ctx context.Context, t tool, input *jsonschema.Schema, arguments []byte) *sdk.CallToolResult {
	var notes []string
	ctx = rpc.OnWarning(ctx, func(w crumb.Warning) { notes = append(notes, remark("note", w.Message, w.Hint)) })
	text, err := s.call(ctx, t, input, arguments)
	result := &sdk.CallToolResult{IsError: err != nil}
	if err != nil {
		failure := crumb.AsError(err)
		text = remark(string(failure.Kind), failure.Message, failure.Hint)
	} else if text[0] != '{' {
		// Gemini CLI would put the text's own JSON here, and then refuse it for not being an object.
		result.StructuredContent = wrapped{json.RawMessage(text), notes}
	}
	for _, part := range append([]string{text}, notes...) {
		result.Content = append(result.Content, &sdk.TextContent{Text: part})
	}
	return result
}

func remark(kind, message, hint string) string {
	if hint != "" {
		message += "\n" + hint
	}
	return kind + ": " + message
}

func (s server) call(ctx context.Context, t tool, input *jsonschema.Schema, arguments []byte) (string, error) {
	params, limited, err := t.decode(ctx, input, arguments)
	if err != nil {
		return "", err
	}
	var result rpc.JSON
	if closing, ok := params.(*rpc.CloseParams); ok {
		result, err = s.close(ctx, closing)
	} else {
		result, err = s.client.Call(ctx, t.op, params)
	}
	if err != nil {
		return "", err
	}
	text, items, err := shorten(result.Bytes())
	if limited && items == listLimit {
		rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("these are the first %d; for more, give a limit", listLimit)})
	}
	return string(text), err
}

func (s server) close(ctx context.Context, params *rpc.CloseParams) (rpc.JSON, error) {
	result, err := s.client.Close(ctx, params, s.gates)
	if last := len(params.Outcomes) - 1; crumb.IsKind(err, crumb.VerifyFailed) && last >= 0 {
		rpc.Warn(ctx, crumb.Warning{Message: "the gate's output ended with:\n" + params.Outcomes[last].Output})
	}
	return result, err
}
