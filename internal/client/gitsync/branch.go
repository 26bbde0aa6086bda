package gitsync

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

const (
	// growLimit is the size from which a file is left alone, and its day goes on in the
	// next. Git hashes and compresses a changed file whole, so this bounds the cost of one line.
	growLimit = 64 << 10
	// fileLimit is the size at which one commit stops filling a file.
	fileLimit = 4 << 20
)

// snapshot is the log files of one commit. That of no commit has none.
type snapshot struct {
	commit string
	// files maps each file's name within its log's folder to its blob.
	files [event.LogCount]map[string]string
	// code is set for a commit that has files, and no log file among them.
	code  bool
	label label
}

func (c *clone) snapshot(commit string) (*snapshot, error) {
	if s := c.snapshots[commit]; s != nil {
		return s, nil
	}
	root, err := c.objects.Tree(commit)
	if err != nil {
		return nil, err
	}
	s := &snapshot{commit: commit, code: len(root.Files)+len(root.Folders) > 0}
	for log := range event.LogCount {
		folder, err := c.objects.Tree(root.Folders[log.Name()])
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(folder.Files, func(name, _ string) bool { return !strings.HasSuffix(name, ".jsonl") })
		s.files[log], s.code = folder.Files, s.code && len(folder.Files) == 0
	}
	_, data, err := c.objects.Content(root.Files[labelFile])
	if err != nil {
		return nil, err
	}
	_ = codec.Unmarshal(data, &s.label) // one that cannot be read is as good as none
	c.snapshots[commit] = s
	return s, nil
}

// changed reads the files of one log that s has and other has not, in the order of their names.
func (c *clone) changed(log event.Log, s, other *snapshot) (parts []part, err error) {
	for _, name := range slices.Sorted(maps.Keys(s.files[log])) {
		if blob := s.files[log][name]; blob != other.files[log][name] {
			if c.blobs[blob] == nil {
				_, c.blobs[blob], err = c.objects.Content(blob)
				if err != nil {
					return nil, err
				}
			}
			parts = append(parts, part{log.Name() + "/" + name, c.blobs[blob]})
		}
	}
	return parts, nil
}

// commit writes a commit that adds lines to the compared one, and returns its
// id. No ref leads to it. With rewrite it has no parent, and no erased text.
func (c *clone) commit(ctx context.Context, d *difference, lines event.Batch, rewrite bool) (string, error) {
	const ref = "refs/crumbs/new"
	var stream bytes.Buffer
	message, parent := fmt.Sprintf("Add events (%d)\n", count(lines)), d.commit
	if rewrite {
		message, parent = "Start again without erased text\n", ""
	}
	fmt.Fprintf(&stream, "commit %s\nmark :1\ncommitter %s <%s> %d +0000\ndata %d\n%s", ref, c.name, c.email, time.Now().Unix(), len(message), message)
	if parent != "" {
		fmt.Fprintf(&stream, "from %s\n", parent)
	} else if rewrite {
		if err := c.writeMasked(&stream, d); err != nil {
			return "", err
		}
	}
	c.writeLabel(ctx, &stream, d.snapshot)
	for log := range event.LogCount {
		for day, added := range byDay(log, lines[log]) {
			if err := c.writeDay(&stream, d.snapshot, log, day, added); err != nil {
				return "", err
			}
		}
	}
	// Git leaves alone a ref that ends up with no commit.
	fmt.Fprintf(&stream, "\nget-mark :1\nreset %s\n\ndone\n", ref)
	id, err := c.git.Run(ctx, &stream, "-c", "pack.compression=1", "fast-import", "--quiet", "--done", "--depth=0")
	if err == nil && c.settings.IsOn("commit.gpgsign") {
		id, err = c.sign(ctx, strings.TrimSpace(id), parent, message)
	}
	if err != nil {
		return "", fmt.Errorf("cannot commit the events:\n%w", err)
	}
	return strings.TrimSpace(id), nil
}

// sign makes a commit again with a signature, which fast-import cannot give.
func (c *clone) sign(ctx context.Context, commit, parent, message string) (string, error) {
	args := []string{"-c", "user.name=" + c.name, "-c", "user.email=" + c.email, "commit-tree", "-S", commit + "^{tree}"}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	return c.git.Run(ctx, strings.NewReader(message), args...)
}

// writeDay adds lines to the last file of their day, and to new ones once that is full.
func (c *clone) writeDay(stream *bytes.Buffer, base *snapshot, log event.Log, day string, lines []byte) error {
	number := 1
	for base.files[log][fileName(day, number+1)] != "" {
		number++
	}
	_, old, err := c.objects.Content(base.files[log][fileName(day, number)])
	c.erasures.Scrub(log, old)
	if len(old) >= growLimit {
		old, number = nil, number+1
	} else if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		old = append(old, '\n')
	}
	for ; len(lines) > 0; old, number = nil, number+1 {
		end := min(len(lines), fileLimit) - 1
		end += bytes.IndexByte(lines[end:], '\n') + 1
		fmt.Fprintf(stream, "M 100644 inline %s/%s\ndata %d\n%s", log.Name(), fileName(day, number), len(old)+end, old)
		stream.Write(lines[:end])
		lines = lines[end:]
	}
	return err
}

func fileName(day string, number int) string {
	if number > 1 {
		day += "_" + strconv.Itoa(number)
	}
	return day + ".jsonl"
}

// byDay groups lines by the UTC date of their events.
func byDay(log event.Log, lines []byte) map[string][]byte {
	var (
		decoder event.Decoder
		h       event.Head
	)
	days := map[string][]byte{}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		day := "undated"
		if decoder.Decode(log, string(line), &h) == nil && h.Time != 0 {
			day = h.Time.Std().Format(time.DateOnly)
		}
		days[day] = append(append(days[day], line...), '\n')
	}
	return days
}
