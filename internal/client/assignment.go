package client

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// RunVariable has the git directory of the worktree, in all that a run starts.
	RunVariable = "CRUMBS_RUN"
	// WorktreePrefix starts the name of that directory.
	WorktreePrefix = "crumbs-run-"
	// AssignmentFile is in it while an agent works there.
	AssignmentFile = "crumbs-assignment.json"
)

// Assignment is what a run has asked of an agent. A client that finds one calls in the worker's role.
type Assignment struct {
	// Store is the folder of the tracker that this is about. With any other, the agent is a user like any other.
	Store string `json:"store"`
	Actor string `json:"actor"`
	// UID is that of the issue, or "" in a probe.
	UID     string      `json:"uid"`
	Phase   crumb.Phase `json:"phase"`
	Attempt int         `json:"attempt"`
	// Result is the path of the file in which the agent reports.
	Result string `json:"result"`
}

// Assignment returns the caller's, or nil outside a run. It looks in the caller's
// own worktree too, since some agents keep their environment from their tools.
func (c *Client) Assignment() *Assignment {
	ws, err := c.Workspace()
	if err != nil {
		return nil
	}
	for _, dir := range []string{os.Getenv(RunVariable), ws.OwnGitDir()} {
		if !strings.HasPrefix(filepath.Base(dir), WorktreePrefix) {
			continue
		}
		var a Assignment
		if data, err := os.ReadFile(filepath.Join(dir, AssignmentFile)); err == nil && codec.Unmarshal(data, &a) == nil && isSameFile(a.Store, ws.Dir()) {
			return &a
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// refuseWorker guards what has no method, and so does not come before the service.
func (c *Client) refuseWorker(what string) error {
	if c.Assignment() == nil {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "an agent inside cr run cannot %s", what).WithHint("do your phase and exit: the run does the rest")
}
