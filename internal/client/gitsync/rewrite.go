package gitsync

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Erased text leaves the branch by a commit that has no parent and all of the
// tip's files, masked. The events carry their own times and authors, so the history held nothing more.

// mustRewrite reports whether the compared commit, or its history, has erased text.
// The history is read only by the sync that sends an erasure.
func (c *clone) mustRewrite(ctx context.Context, d *difference) (bool, error) {
	if len(d.exposed) > 0 || !d.sendsErasure || d.commit == "" {
		return len(d.exposed) > 0, nil
	}
	c.say("Looking for the erased text in earlier commits")
	list, err := c.git.Run(ctx, nil, "rev-list", "--objects", d.commit, "--")
	if err != nil {
		return false, err
	}
	for entry := range strings.Lines(list) {
		blob, path, _ := strings.Cut(strings.TrimSpace(entry), " ")
		for log := range event.LogCount {
			if !strings.HasPrefix(path, log.Name()+"/") || !strings.HasSuffix(path, ".jsonl") {
				continue
			}
			if _, data, err := c.objects.Content(blob); err != nil || c.erasures.Scrub(log, data) {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// writeMasked starts a commit with the files of the compared one, less their erased text.
func (c *clone) writeMasked(stream *bytes.Buffer, d *difference) error {
	tree, _, err := c.objects.Content(d.commit + "^{tree}")
	fmt.Fprintf(stream, "M 040000 %s \"\"\n", tree)
	for _, file := range d.exposed {
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", quotePath(file.path), len(file.data), file.data)
	}
	return err
}

func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// forgetHistory lets git drop the commits that the branch has been rewritten from.
func (c *clone) forgetHistory(ctx context.Context) error {
	if !c.erasing {
		return nil
	}
	if tip, err := c.objects.Commit(c.sharedRef()); err != nil || tip == "" {
		return err
	}
	// A bare repository keeps no reflogs, and git then reports that it has found none.
	if _, err := c.git.Run(ctx, nil, "reflog", "exists", c.sharedRef()); err != nil {
		return nil //nolint:nilerr // as above
	}
	_, err := c.git.Run(ctx, nil, "reflog", "expire", "--expire=all", "--expire-unreachable=all", c.sharedRef())
	return err
}
