// Package mcp serves the API to models, as MCP tools on standard input and output.
//
// It is a client like cr: it uses the daemon if one runs, and it runs gates
// itself. A model's input has had no review, so no tool can set, reset, trust
// or pass a gate. It holds no rule about issues, and cr does not link it.
package mcp

import (
	"context"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Options say where the server works, and for whom.
type Options struct {
	// Dir is a folder in the project, which need not exist yet.
	Dir         string
	GateTimeout time.Duration
	client.Options
}

type server struct {
	Options

	mu   sync.Mutex
	ws   *workspace.Workspace
	conn *client.Connection
}

// Serve answers until standard input or ctx ends.
func Serve(ctx context.Context, options Options) error {
	s := &server{Options: options}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "crumbs", Title: "Crumbs", Version: build.Version()}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		protocol.AddTool(t.describe(), func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.answer(call, t, request.Params.Arguments), nil
		})
	}
	if err := protocol.Run(ctx, &sdk.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

// connect looks for the project at each call until there is one. Agents start
// their servers in any folder, and one that failed to start would stay down.
func (s *server) connect() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil {
		if s.ws, err = workspace.Find(s.Dir); err == nil {
			s.conn, err = client.Open(s.ws, s.Options.Options)
		}
	}
	return err
}

// answer gives a failure as a result too, because a model sees results and not protocol errors.
func (s *server) answer(ctx context.Context, t tool, arguments []byte) *sdk.CallToolResult {
	var notes []sdk.Content
	ctx = rpc.OnWarning(ctx, func(w crumb.Warning) { notes = append(notes, remark("note", w.Message, w.Hint)) })
	text, err := s.call(ctx, t, arguments)
	first := &sdk.TextContent{Text: text}
	if err != nil {
		failure := crumb.AsError(err)
		first = remark(string(failure.Kind), failure.Message, failure.Hint)
	}
	return &sdk.CallToolResult{IsError: err != nil, Content: append([]sdk.Content{first}, notes...)}
}

func remark(kind, message, hint string) *sdk.TextContent {
	if hint != "" {
		message += "\n" + hint
	}
	return &sdk.TextContent{Text: kind + ": " + message}
}

func (s *server) call(ctx context.Context, t tool, arguments []byte) (string, error) {
	params, limited, err := t.decode(arguments)
	if err != nil {
		return "", err
	}
	if err := s.connect(); err != nil {
		return "", err
	}
	var result rpc.JSON
	if closing, ok := params.(*rpc.CloseParams); ok {
		result, err = s.close(ctx, closing)
	} else {
		result, err = s.conn.Call(ctx, t.op, params)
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

func (s *server) close(ctx context.Context, params *rpc.CloseParams) (rpc.JSON, error) {
	result, err := client.Runner{Workspace: s.ws, Timeout: s.GateTimeout}.Close(ctx, s.conn, params)
	if last := len(params.Outcomes) - 1; crumb.IsKind(err, crumb.VerifyFailed) && last >= 0 {
		rpc.Warn(ctx, crumb.Warning{Message: "the gate's output ended with:\n" + params.Outcomes[last].Output})
	}
	return result, err
}
