package runner

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// Of one command's output, a transcript has the start as it comes, and the end once it has ended.
const (
	transcriptHead = 1 << 20
	transcriptTail = 256 << 10
)

// transcript takes all that a command prints. A full disk must not fail the command, so it reports no error.
type transcript struct {
	mu   sync.Mutex
	file io.WriteCloser
	size int64
	tail shell.Tail
}

// openTranscript starts a part of the issue's transcript. With no issue, only the tail is kept.
func (s *site) openTranscript(heading string) *transcript {
	t := &transcript{tail: shell.Tail{Size: transcriptTail}}
	if s.issue == nil {
		return t
	}
	file, err := s.repo.files.AppendTranscript(s.issue.UID)
	if err != nil {
		s.say(Event{Kind: Note, Message: "its transcript cannot be kept: " + err.Error()})
		return t
	}
	t.file = file
	_, _ = fmt.Fprintf(file, "=== %s, %s\n", heading, time.Now().UTC().Format(time.DateTime+" UTC"))
	return t
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if room := transcriptHead - t.size; room > 0 && t.file != nil {
		_, _ = t.file.Write(p[:min(int64(len(p)), room)])
	}
	t.size += int64(len(p))
	return t.tail.Write(p)
}

// ending is as much of the output as the next prompt gets.
func (t *transcript) ending() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return store.Tail(string(t.tail.Kept))
}

func (t *transcript) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.file == nil {
		return
	}
	unwritten := max(0, t.size-transcriptHead)
	if unwritten > transcriptTail {
		_, _ = fmt.Fprintf(t.file, "\n[%d bytes are left out]\n", unwritten-transcriptTail)
	}
	kept := t.tail.Kept
	end := kept[int64(len(kept))-min(unwritten, transcriptTail):]
	if t.size > 0 && kept[len(kept)-1] != '\n' {
		end = append(end, '\n')
	}
	_, _ = t.file.Write(end)
	_ = t.file.Close()
}
