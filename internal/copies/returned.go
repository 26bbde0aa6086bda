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
	return c.ws.InSpareDir(func(dir string) error { return jsonl.Append(filepath.Join(dir, returnedName), hashes) })
}

// Returned has the xxh3 hash of each line that someone took out of a log, and that came back from a spare.
func (s *Store) Returned() map[uint64]bool {
	hashes := map[uint64]bool{}
	for _, dir := range s.Workspace().SpareDirs() {
		data, _ := os.ReadFile(filepath.Join(dir, returnedName)) // most clones have none
		for _, line := range (jsonl.Block{Data: data}).Lines() {
			if hash, err := strconv.ParseUint(string(line), 10, 64); err == nil {
				hashes[hash] = true
			}
		}
	}
	return hashes
}

// ForgetReturned empties what Returned gives.
func (s *Store) ForgetReturned() error {
	for _, dir := range s.Workspace().SpareDirs() {
		if path := filepath.Join(dir, returnedName); exists(path) {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
