package rpc

import (
	"bytes"
	"context"
	"reflect"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Effect says how an operation behaves.
type Effect uint8

// The effects.
const (
	// Reads changes nothing.
	Reads Effect = iota
	// Writes may append to the logs.
	Writes
	// Waits may take any time to answer.
	Waits
	// Streams answers, and then sends notifications.
	Streams
)

// Op is a row of the method table.
type Op struct {
	Name    string
	Summary string
	Effect  Effect
	// Params is a struct type, and Result the type that the result decodes into.
	Params, Result reflect.Type

	invoke func(context.Context, API, any) (JSON, error)
}

// Changes reports whether a call with these params may change anything.
func (op *Op) Changes(params any) bool {
	switch p := params.(type) {
	case *AuditParams:
		return p.Fix
	case *DoctorParams:
		return p.Fix
	case interface{ IsDryRun() bool }:
		return !p.IsDryRun()
	}
	return op.Effect == Writes
}

// Ops returns the rows of the method table.
func Ops() []*Op { return slices.Clone(ops) }

// Lookup returns the row with the given name, or nil.
func Lookup(name string) *Op {
	if i := slices.IndexFunc(ops, func(op *Op) bool { return op.Name == name }); i >= 0 {
		return ops[i]
	}
	return nil
}

// DecodeParams returns a pointer to the operation's params. An unknown param is
// an error, so that no flag can be dropped on the way.
func (op *Op) DecodeParams(data []byte) (any, error) {
	params := reflect.New(op.Params).Interface()
	// Some clients spell no params as an empty list.
	if len(bytes.Trim(data, "[] \t\r\n")) == 0 && bytes.Count(data, []byte("[")) <= 1 {
		return params, nil
	}
	if err := codec.Strict(data, params); err != nil {
		return nil, crumb.Errorf(crumb.Invalid, "the params value of %s %v", op.Name, err).WithHint("params go by name; rpc.discover lists them")
	}
	return params, checkSent(params, data)
}

// Method is an Op with its types.
type Method[P, R any] struct{ *Op }

// Call runs the method and decodes its result.
func (m Method[P, R]) Call(ctx context.Context, c Caller, params *P) (result R, err error) {
	raw, err := m.CallRaw(ctx, c, params)
	if err != nil {
		return result, err
	}
	return result, codec.Unmarshal(raw.Bytes(), &result)
}

// CallRaw runs the method and leaves its result encoded.
func (m Method[P, R]) CallRaw(ctx context.Context, c Caller, params *P) (JSON, error) {
	if params == nil {
		params = new(P)
	}
	return c.Call(ctx, m.Op, params)
}

func encoded[P, R any](effect Effect, name, summary string, run func(API, context.Context, *P) (Encoded[R], error)) Method[P, R] {
	op := &Op{name, summary, effect, reflect.TypeFor[P](), reflect.TypeFor[R](), func(ctx context.Context, api API, params any) (JSON, error) {
		result, err := run(api, request.With(ctx, request.Call{Method: name, Params: params}), params.(*P))
		return JSON(result), err
	}}
	ops = append(ops, op)
	return Method[P, R]{op}
}

func plain[P, R any](effect Effect, name, summary string, run func(API, context.Context, *P) (R, error)) Method[P, R] {
	return encoded(effect, name, summary, func(api API, ctx context.Context, params *P) (Encoded[R], error) {
		result, err := run(api, ctx, params)
		if err != nil {
			return nil, err
		}
		var buf bytes.Buffer
		err = codec.AppendFew(&buf, &result)
		return Encoded[R]{bytes.TrimSuffix(buf.Bytes(), []byte("\n"))}, err
	})
}
