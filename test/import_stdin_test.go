package test

import (
	"os"
	"syscall"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestImportReadsTheSocketThatNodeGivesAsStandardInput(t *testing.T) {
	p := newProject(t)
	// No other test's child may inherit the end that is written, or the input would not end.
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		_, err = syscall.Write(ends[0], []byte(`{"id":"t-1","title":"Piped"}`+"\n"))
		_ = syscall.Close(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	check(t, err)
	stdin := os.NewFile(uintptr(ends[1]), "socket")
	defer stdin.Close()
	cmd := p.command("cr", "import-beads", "-")
	cmd.Stdin = stdin
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if v := ask[crumb.View](p, "show", "t-1"); v.Title != "Piped" {
		t.Errorf("the title is %q", v.Title)
	}
}
