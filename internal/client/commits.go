package client

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Commits returns, by id, the commits of any branch whose messages name the issues, the latest first.
func (c *Client) Commits(ctx context.Context, ids ...string) (map[string][]crumb.Commit, error) {
	ws, err := c.Workspace()
	if err != nil || ws.GitDir == "" {
		return nil, err
	}
	config, err := ws.LoadConfig()
	if err != nil {
		return nil, err
	}
	args := []string{
		"log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--format=%H%n%at%n%an%n%s%n%B", "--fixed-strings", "--ignore-missing", "HEAD",
		"--exclude=" + config.SyncBranch, "--branches", "--exclude=*/" + config.SyncBranch, "--remotes",
	}
	for _, id := range ids {
		args = append(args, "--grep="+id)
	}
	out, err := git.Unattended(ws.Tree).Run(ctx, nil, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	found := map[string][]crumb.Commit{}
	for record := range strings.SplitSeq(out, "\x00") {
		parts := strings.SplitN(record, "\n", 5)
		for _, id := range ids {
			if len(parts) == 5 && names(parts[4], id) {
				seconds, _ := strconv.ParseInt(parts[1], 10, 64) // a commit with no time is shown as from 1970
				found[id] = append(found[id], crumb.Commit{Hash: parts[0], At: time.Unix(seconds, 0).UTC(), Author: parts[2], Subject: parts[3]})
			}
		}
	}
	return found, nil
}

// names reports whether a message has the id itself, and not only a longer one such as a child's.
func names(message, id string) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool {
		return !isWord(r) && !strings.ContainsRune("._-", r) && !strings.ContainsRune(id, r)
	}) {
		if word == id || strings.Trim(word, "._-") == id {
			return true
		}
	}
	return false
}
