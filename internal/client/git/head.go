package git

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Head returns the commit that the work tree of dir is on, or "" if there is no git or no commit yet.
func Head(ctx context.Context, dir string) string {
	out, _ := New(dir, nil).Run(ctx, nil, "rev-parse", "--quiet", "--verify", "HEAD")
	if commit := strings.TrimSpace(out); crumb.IsCommit(commit) {
		return commit
	}
	return ""
}
