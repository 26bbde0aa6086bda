package board

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/server/schema"
	"github.com/crumbs-tracker/crumbs/internal/server/socket"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// ownMethod is one that the socket lacks, because it is about this server or runs git. None of them changes anything.
type ownMethod struct {
	rpc.Op
	run func(ctx context.Context, s *server, params any) (any, error)
}

func own[P, R any](name, summary string, run func(*server, context.Context, *P) (R, error)) ownMethod {
	return ownMethod{
		rpc.Op{Name: name, Summary: summary, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()},
		func(ctx context.Context, s *server, params any) (any, error) { return run(s, ctx, params.(*P)) },
	}
}

func ownMethods() []ownMethod {
	return []ownMethod{
		own("board.status", "Say which project this board serves, for whom, and whether it can be changed.", (*server).status),
		own("board.commits", "List the commits whose messages name an issue.", (*server).commits),
	}
}

// OpenRPC returns the document that describes the methods of POST /rpc.
func OpenRPC() ([]byte, error) {
	ops := slices.DeleteFunc(rpc.Ops(), func(op *rpc.Op) bool { return op.Effect == rpc.Streams })
	for _, m := range ownMethods() {
		ops = append(ops, &m.Op)
	}
	return schema.Describe(ops)
}

func (s *server) dispatchOwn(ctx context.Context, name string, sent []byte) (rpc.JSON, error) {
	if name == rpc.DiscoverMethod {
		document, err := OpenRPC()
		return rpc.JSON{document}, err
	}
	methods := ownMethods()
	i := slices.IndexFunc(methods, func(m ownMethod) bool { return m.Name == name })
	if i < 0 {
		return nil, socket.NoMethod(name)
	}
	params, err := methods[i].DecodeParams(sent)
	if err != nil {
		return nil, err
	}
	result, err := methods[i].run(ctx, s, params)
	if err != nil {
		return nil, err
	}
	data, err := codec.Marshal(result)
	return rpc.JSON{data}, err
}

// Status is the result of board.status.
type Status struct {
	// Project is the name of the project's folder.
	Project string `json:"project"`
	Actor   string `json:"actor"`
	Version string `json:"version"`
	// ReadOnly is set by --read-only, and InPlace while the issues are read from a beads folder. Either refuses every write.
	ReadOnly bool `json:"read_only"`
	InPlace  bool `json:"in_place"`
	// Moves has, for each stage that a card can be moved to, the status that takes it there.
	Moves map[crumb.Stage]crumb.Status `json:"moves"`
}

func (s *server) status(context.Context, *rpc.NoParams) (Status, error) {
	ws, err := s.client.Workspace()
	if err != nil {
		return Status{}, err
	}
	return Status{filepath.Base(ws.Root), s.client.Actor(), build.Version(), s.role == rpc.ReaderRole, !ws.HasStore(), crumb.Moves()}, nil
}

// commits looks the issue up first, so that git is given no text of the caller's.
func (s *server) commits(ctx context.Context, p *rpc.IssueParams) ([]crumb.Commit, error) {
	issues, err := rpc.Show.Call(ctx, s.client, &rpc.ShowParams{Targets: rpc.Targets{ID: p.ID}, Projection: rpc.Projection{Fields: crumb.List{"id"}}})
	if err != nil {
		return nil, err
	}
	found, err := s.client.Commits(ctx, issues[0].ID)
	return append([]crumb.Commit{}, found[issues[0].ID]...), err
}
