package gitsync

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Committed returns a time by which a file was committed, unless it has been written since git last looked at it.
func Committed(ctx context.Context, path string) (time.Time, bool) {
	g, name := newGit(filepath.Dir(path), nil), filepath.Base(path)
	if _, err := g.run(ctx, nil, "diff-index", "--quiet", "HEAD", "--", name); err != nil {
		return time.Time{}, false
	}
	// A file that was taken out of git has a history too, which ends in its removal.
	out, _ := g.run(ctx, nil, "log", "-1", "--no-show-signature", "--no-follow", "--format=%ct", "--name-status", "--", name)
	words := strings.Fields(out)
	if len(words) == 0 || len(words) > 1 && words[1] == "D" {
		return time.Time{}, false
	}
	second, err := strconv.ParseInt(words[0], 10, 64)
	return time.Unix(second+1, 0), err == nil
}
