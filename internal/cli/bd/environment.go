package bd

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// isSet reads one of bd's switches from the environment.
func isSet(name string) bool {
	on, _ := strconv.ParseBool(os.Getenv(name)) // to bd, any other word is false
	return on
}

// checkReadOnly keeps a worker that was given BD_READONLY from writing.
func (s *Shim) checkReadOnly() error {
	const reads = "ready,list,children,search,count,show,blocked,stats,label list,label list-all,dep list,dep tree,epic status,comments," +
		"export,graph,prime,where,daemon status,version"
	if isSet("BD_READONLY") && !slices.Contains(strings.Split(reads, ","), s.name) {
		return crumb.Errorf(crumb.Refused, "bd %s is not allowed while BD_READONLY is set", s.name)
	}
	return nil
}

// checkProject refuses a variable that sends bd to another project, such as a scratch one: the shim would work on this one.
func (s *Shim) checkProject() error {
	name, folder := "BEADS_DIR", os.Getenv("BEADS_DIR")
	if db := os.Getenv("BD_DB"); db != "" {
		name, folder = "BD_DB", filepath.Dir(db)
	} else if db := os.Getenv("BEADS_DB"); folder == "" && db != "" {
		name, folder = "BEADS_DB", filepath.Dir(db)
	}
	if folder == "" || s.name == "version" {
		return nil
	}
	roots := []string{s.Dir}
	if ws, err := s.Client().Workspace(); err == nil {
		roots = []string{ws.Root, ws.Tree}
	}
	named, _ := os.Stat(folder) // one that is missing is the same as no other
	for _, root := range roots {
		if own, _ := os.Stat(filepath.Join(root, ".beads")); os.SameFile(named, own) {
			return nil
		}
	}
	return crumb.Errorf(crumb.Invalid, "%s leads to %s, which is not this project's .beads folder", name, folder).
		WithHint("unset it, and run bd in the project that you mean")
}
