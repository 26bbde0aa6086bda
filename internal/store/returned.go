package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// returnedName is the file of hashes of the lines that were taken out of a log, and came back from a spare.
const returnedName = "returned"

func (c *copies) noteReturned(lines []byte) error {
	var hashes []byte
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		hashes = fmt.Appendf(hashes, "%d\n", xxh3.Hash(line))
	}
	return jsonl.Append(filepath.Join(c.ws.Private(), returnedName), hashes)
}

// Returned has the xxh3 hash of each line that someone took out of a log, and that came back from a spare.
func (s *Store) Returned() map[uint64]bool {
	hashes := map[uint64]bool{}
	data, _ := os.ReadFile(filepath.Join(s.Workspace().Private(), returnedName)) // most clones have none
	for _, line := range (jsonl.Block{Data: data}).Lines() {
		if hash, err := strconv.ParseUint(string(line), 10, 64); err == nil {
			hashes[hash] = true
		}
	}
	return hashes
}

// ForgetReturned empties what Returned gives.
func (s *Store) ForgetReturned() error {
	if err := os.Remove(filepath.Join(s.Workspace().Private(), returnedName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
