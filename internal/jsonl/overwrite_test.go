package jsonl

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOverwriteLeavesAloneAFileThatTookThePathMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	put := func(content string) {
		_ = os.Remove(path)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	put("a secret\n")
	err := Overwrite(path, func(content []byte) {
		put("another branch's line\n")
		copy(content[2:], "******")
	})
	if got, _ := os.ReadFile(path); err != nil || string(got) != "another branch's line\n" {
		t.Errorf("the file has %q, and the error is %v", got, err)
	}
}
