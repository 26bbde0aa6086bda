package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOutputsAreBoundedInSizeAndNumber(t *testing.T) {
	outputs := Open(&workspace.Workspace{Root: t.TempDir()}, time.Now).Outputs()
	folder := outputs.folders[0]
	check(t, outputs.Keep("oldest", "x"))
	check(t, os.Chtimes(outputPath(folder, "oldest"), time.Time{}, time.Unix(1, 0)))
	for i := range maxOutputs - 1 {
		check(t, os.WriteFile(outputPath(folder, fmt.Sprint(i)), nil, 0o600))
	}
	check(t, outputs.Keep("../newest", strings.Repeat("x", 3*TailSize)+"end"))
	if _, found := outputs.Get("oldest"); found {
		t.Error("the oldest is still there")
	}
	if kept, _ := os.ReadFile(outputPath(folder, "../newest")); len(kept) != TailSize || !strings.HasSuffix(string(kept), "end") {
		t.Errorf("%d bytes of the newest were kept", len(kept))
	}
	if entries, _ := os.ReadDir(folder); len(entries) != maxOutputs+1 {
		t.Errorf("%d files, want %d outputs and %s", len(entries), maxOutputs, ignoreFile)
	}
}

func TestOutputsFollowNoLink(t *testing.T) {
	ws, elsewhere := &workspace.Workspace{Root: t.TempDir()}, t.TempDir()
	outputs, file := Open(ws, time.Now).Outputs(), filepath.Join(elsewhere, "file")
	outputs.folders = outputs.folders[len(outputs.folders)-1:] // the one that a checkout can write to
	folder := outputs.folders[0]
	check(t, os.WriteFile(file, []byte("other"), 0o600))
	check(t, os.MkdirAll(filepath.Dir(folder), 0o777))
	check(t, os.Symlink(elsewhere, folder))
	if outputs.Keep("e", "x") == nil {
		t.Error("it wrote through a link to a folder")
	}
	check(t, os.Remove(folder))
	check(t, os.Mkdir(folder, 0o700))
	check(t, os.Symlink(file, outputPath(folder, "e")))
	if _, found := outputs.Get("e"); found || outputs.Keep("e", "x") == nil {
		t.Error("it read or wrote through a link to a file")
	}
}
