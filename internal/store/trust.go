package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// TrustList is the set of commands that someone on this clone typed or reviewed.
type TrustList struct{ ws *workspace.Workspace }

// TrustListOf returns the workspace's trust list.
func TrustListOf(ws *workspace.Workspace) TrustList { return TrustList{ws} }

func (t TrustList) path() string { return filepath.Join(t.ws.Private(), workspace.TrustName) }

// entry is the line for a command.
func (t TrustList) entry(command string) []byte {
	return fmt.Appendf(nil, "%x\n", sha256.Sum256([]byte(t.ws.Seal()+command)))
}

// Has reports whether the command is on the list.
func (t TrustList) Has(command string) bool {
	list, _ := os.ReadFile(t.path()) // a list that cannot be read trusts nothing
	return bytes.Contains(list, t.entry(command))
}

// Add puts the command on the list.
func (t TrustList) Add(command string) error {
	if t.Has(command) {
		return nil
	}
	err := t.ws.MakePrivate()
	if err == nil {
		err = jsonl.Append(t.path(), t.entry(command))
	}
	if err != nil {
		return crumb.Errorf(crumb.Failure, "cannot write the trust list in %s (%v)", t.ws.Private(), cmp.Or(errors.Unwrap(err), err)).
			WithHint("to run the command without the list, set CRUMBS_TRUST=all; or have that folder made writable, in a sandbox by its settings")
	}
	return nil
}
