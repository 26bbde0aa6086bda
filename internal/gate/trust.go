package gate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// TrustList is the set of commands that someone on this clone typed or reviewed.
type TrustList struct{ ws *workspace.Workspace }

// TrustListOf returns the workspace's trust list.
func TrustListOf(ws *workspace.Workspace) TrustList { return TrustList{ws} }

func (t TrustList) path() string { return filepath.Join(t.ws.Private(), "trusted") }

// entry is the line for a command. Outside git the list sits in the store's
// folder, which can be copied, so there an entry holds for that very folder only.
func (t TrustList) entry(command string) []byte {
	if t.ws.GitDir == "" {
		folder, _ := jsonl.Stat(t.ws.Dir()) // with no folder there is no list either
		command = fmt.Sprintf("%s\x00%d\x00%s", t.ws.Dir(), folder.Inode, command)
	}
	return fmt.Appendf(nil, "%x\n", sha256.Sum256([]byte(command)))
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
	if err := os.MkdirAll(t.ws.Private(), 0o777); err != nil {
		return err
	}
	return jsonl.Append(t.path(), t.entry(command))
}
