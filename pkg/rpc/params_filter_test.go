package rpc

import (
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestAnEmptyValueIsNotTakenForNone(t *testing.T) {
	for sent, op := range map[string]*Op{`{"op":""}`: Undo.Op, `{"id":""}`: Log.Op, `{"epic":""}`: Report.Op} {
		if _, err := op.DecodeParams([]byte(sent)); !crumb.IsKind(err, crumb.Invalid) {
			t.Errorf("%s %s gave %v", op.Name, sent, err)
		}
	}
	if _, err := Undo.DecodeParams([]byte(`{"actor":""}`)); err != nil {
		t.Error(err)
	}
}
