package copies

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// returnedName is the file of hashes of the lines that were taken out of a log, and came back from a spare.
const returnedName = "returned"

func (k *Keeper) noteReturned(lines []byte) error {
	var hashes []byte
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		hashes = fmt.Appendln(hashes, xxh3.Hash(line))
	}
	return k.ws.InSpareDir(func(dir string) error { return jsonl.Append(filepath.Join(dir, returnedName), hashes) })
}

// TakeReturned counts the lines of a batch that someone took out of a log, and
// that came back from a spare. It then forgets all that came back.
func TakeReturned(ws *workspace.Workspace, batch event.Batch) (found int, err error) {
	returned := map[string]bool{}
	for _, dir := range ws.SpareDirs() {
		path := filepath.Join(dir, returnedName)
		data, _ := os.ReadFile(path) // most clones have none
		if len(data) == 0 {
			continue
		}
		for hash := range strings.FieldsSeq(string(data)) {
			returned[hash] = true
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	if len(returned) == 0 {
		return 0, nil
	}
	for _, lines := range batch {
		for _, line := range (jsonl.Block{Data: lines}).Lines() {
			if returned[strconv.FormatUint(xxh3.Hash(line), 10)] {
				found++
			}
		}
	}
	return found, nil
}
