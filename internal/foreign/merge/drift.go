package merge

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// Drifted reports whether importing the file at path would change the store. read is called only if that takes a comparison.
//
// It goes by content, so it is right in a clone that got the imported lines by
// sync. Comparing costs as much as an import, so the answer is kept in a memo:
// the file's stamp and, if it has drifted, one issue that shows it. That is good
// until the file or that issue changes.
func Drifted(st *store.Store, format, path string, read func() (foreign.Converter, error)) (drifted bool) {
	private, sentry := st.Workspace().Private(), jsonl.Sentry{Path: path}
	memoPath := filepath.Join(private, format+"-compared")
	stamp, err := sentry.Note()
	if err != nil {
		return false
	}
	data, _ := os.ReadFile(memoPath) // no memo matches nothing
	uid, _, _ := strings.Cut(string(data), " ")
	current := false
	// A store that cannot be read is the caller's to report, and a source the importer's.
	_ = st.Read(func(state *store.State) error {
		current = string(data) == memo(state, uid, stamp)
		return nil
	})
	if current {
		return uid != ""
	}
	file, err := read()
	if err != nil {
		return false
	}
	text := ""
	_ = st.Read(func(state *store.State) error {
		d, err := draftFor(state, file)
		if err != nil {
			return err
		}
		uid := ""
		if len(d.taken) > 0 {
			uid = cmp.Or(d.taken[0].Issue.UID, d.taken[0].Issue.ID) // a memory has only an id
		}
		drifted, text = uid != "", memo(state, uid, stamp)
		return nil
	})
	if text != "" && sentry.Fresh() {
		// Where nothing can be written, each call compares afresh.
		_ = os.MkdirAll(private, 0o777)
		_ = renameio.WriteFile(memoPath, []byte(text), 0o666, renameio.WithTempDir(private))
	}
	return drifted
}

func memo(state *store.State, uid string, stamp jsonl.Stamp) string {
	lines := len(state.MemoryLines(uid))
	if n := state.ByUID(uid); n != nil {
		lines = len(n.Recorded())
	}
	return fmt.Sprintln(uid, lines, stamp)
}
