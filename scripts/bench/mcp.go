package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// mcpLimit is the largest project whose whole lists are asked for over MCP. No model could read more.
const mcpLimit = 10_000

// withMCP calls use with a session of crumbsd mcp, which passes its calls to the running daemon.
func (b *bench) withMCP(p *project, use func(via)) error {
	server := b.command(b.ctx, p.dir, "CRUMBS_DAEMON=require", filepath.Join(b.bin, "crumbsd"), "mcp")
	replies, out, err := os.Pipe()
	if err != nil {
		return err
	}
	defer replies.Close()
	server.Stdout = out
	in, err := server.StdinPipe()
	if err = errors.Join(err, server.Start(), out.Close()); err != nil {
		return err
	}
	defer end(server)
	w := &wire{WriteCloser: in, lines: bufio.NewReaderSize(replies, wireBuffer), setDeadline: replies.SetDeadline}
	takesLimit, err := listTools(w)
	if err != nil {
		return err
	}
	tool := func(c command) string { return strings.ReplaceAll(c.method, ".", "_") }
	use(via{name: viaMCP, wire: w,
		has: func(c command) bool {
			_, offered := takesLimit[tool(c)]
			return offered && (p.total <= mcpLimit || !slices.Contains([]string{"ready", "list", "list --all"}, c.name))
		},
		send: func(c command) (time.Duration, error) {
			arguments := map[string]codec.Raw{}
			if takesLimit[tool(c)] {
				arguments["limit"] = codec.Raw("0") // the whole answer, as on the other interfaces
			}
			err := codec.UnmarshalString(cmp.Or(c.params, "{}"), &arguments)
			call := "{" + pair("name", tool(c)) + "," + pair("arguments", arguments) + "}"
			took, callErr := checked(toolResult(c.check))(w.call("tools/call", call))
			return took, errors.Join(err, callErr)
		}})
	return nil
}

// listTools opens the session, and says of each tool whether it takes a limit.
func listTools(w *wire) (map[string]bool, error) {
	_, _, err := w.call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if err == nil {
		_, err = w.Write([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("crumbsd mcp does not answer: %w", err)
	}
	var list struct {
		Tools []struct {
			Name        string
			InputSchema struct{ Properties struct{ Limit codec.Raw } }
		}
	}
	out, _, err := w.call("tools/list", "{}")
	if err == nil {
		err = codec.UnmarshalString(string(out), &list)
	}
	takesLimit := map[string]bool{}
	for _, tool := range list.Tools {
		takesLimit[tool.Name] = tool.InputSchema.Properties.Limit != nil
	}
	return takesLimit, err
}

// toolResult applies a check to the text of a tool's result.
func toolResult(ok check) check {
	return func(out []byte) error {
		var result struct {
			IsError bool
			Content []struct{ Text string }
		}
		if err := codec.Unmarshal(out, &result); err != nil || result.IsError || len(result.Content) == 0 {
			return errors.Join(fmt.Errorf("the tool failed: %.300s", out), err)
		}
		return ok([]byte(result.Content[0].Text))
	}
}
