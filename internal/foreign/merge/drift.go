package merge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// Drifted reports whether importing the project's beads file would change the store.
//
// It goes by content, so it is right in a clone that got the imported lines by
// sync. Comparing costs as much as an import, so the answer is kept in a memo:
// the file's stamp and, if it has drifted, one issue that shows it. That stands
// until the file or that issue changes.
func Drifted(st *store.Store) (drifted bool) {
	ws := st.Workspace()
	files, err := beads.Locate(ws.Root)
	if err != nil || !ws.HasStore() {
		return false
	}
	// Line Cook writes and removes its retry context at each rework, and reads it back itself.
	files.Retry = ""
	sentry := jsonl.Sentry{Path: files.Issues}
	stamp, err := sentry.Note()
	if err != nil {
		return false
	}
	data, _ := os.ReadFile(memoPath(ws)) // no memo matches nothing
	uid, _, _ := strings.Cut(string(data), " ")
	current := false
	// A store that cannot be read is the caller's to report, and a beads file the importer's.
	_ = st.Read(func(state *store.State) error {
		current = string(data) == memo(state, uid, stamp)
		return nil
	})
	if current {
		return uid != ""
	}
	file, err := ReadBeads(files, ws.Root)
	if err != nil {
		return false
	}
	text := ""
	_ = st.Read(func(state *store.State) error {
		uid = Pending(state.Index, file.source(state.Index))
		drifted, text = uid != "", memo(state, uid, stamp)
		return nil
	})
	if text != "" && sentry.Fresh() {
		// Where nothing can be written, each call compares afresh.
		_ = os.MkdirAll(ws.Private(), 0o777)
		_ = renameio.WriteFile(memoPath(ws), []byte(text), 0o666, renameio.WithTempDir(ws.Private()))
	}
	return drifted
}

func memoPath(ws *workspace.Workspace) string { return filepath.Join(ws.Private(), "beads-compared") }

func memo(state *store.State, uid string, stamp jsonl.Stamp) string {
	lines := 0
	if n := state.ByUID(uid); n != nil {
		lines = len(n.Lines())
	}
	return fmt.Sprintln(uid, lines, stamp)
}
