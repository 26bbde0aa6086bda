package service

import (
	"reflect"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/service/prompt"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Warm has the JSON libraries meet the types that a call needs. That is a sixth of a short
// process's work, and another core can do it while the first opens the store.
func Warm(op *rpc.Op) {
	memory.GrowStack()
	event.Warm()
	if op == rpc.Next.Op {
		prompt.BuiltIn()
	}
	if op.Effect == rpc.Writes {
		_, _ = codec.MarshalOnce(new(event.IssueEvent))
	}
	_, _ = codec.MarshalOnce(reflect.Zero(op.Result).Interface())
}
