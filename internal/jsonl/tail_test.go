package jsonl

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

func numbered(blocks iter.Seq[Block]) (lines []string) {
	for block := range blocks {
		if block.TooLong {
			lines = append(lines, fmt.Sprint(block.First, " too long"))
			continue
		}
		for number, line := range block.Lines() {
			lines = append(lines, fmt.Sprintf("%d %s", number, line))
		}
	}
	return lines
}

type file struct {
	t    *testing.T
	path string
	tail *Tail
}

func newFile(t *testing.T, content string) *file {
	path := filepath.Join(t.TempDir(), "log")
	f := &file{t, path, NewTail(path)}
	f.write(os.O_TRUNC, content)
	return f
}

func (f *file) write(flag int, content string) {
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err == nil {
		_, err = out.WriteString(content)
	}
	if err := errors.Join(err, out.Close()); err != nil {
		f.t.Fatal(err)
	}
}

func (f *file) read() (lines []string, err error) {
	err = f.tail.Read(func(blocks iter.Seq[Block]) { lines = numbered(blocks) })
	return lines, err
}

func (f *file) expect(want ...string) {
	f.t.Helper()
	if got, err := f.read(); err != nil || !slices.Equal(got, want) {
		f.t.Fatalf("read %q, %v; want %q", got, err, want)
	}
}

func TestOrdinaryFilesAndMergeDamage(t *testing.T) {
	newFile(t, "\uFEFF{\"a\":1}\r\n\r\n<<<<<<< HEAD\n {\"b\":2} \n||||||| base\n=======\n{\"c\":3}\n>>>>>>> side\n{\"d\":4}").
		expect(`1 {"a":1}`, `4 {"b":2}`, `7 {"c":3}`, `9 {"d":4}`)
}

func TestAnAppendHandsOutOnlyTheNewLines(t *testing.T) {
	f := newFile(t, "{}\n")
	f.expect("1 {}")
	f.expect()
	f.write(os.O_APPEND, `{"half":`)
	f.expect()
	if string(first(f.tail.Torn())) != `{"half":` {
		t.Errorf("the torn line is %q", first(f.tail.Torn()))
	}
	f.write(os.O_APPEND, "1}")
	f.expect(`2 {"half":1}`)
	f.write(os.O_APPEND, "\n[]\n")
	f.expect("3 []")
}

func first(line []byte, _ int) []byte { return line }

func TestChangesToConsumedBytesAreNoticed(t *testing.T) {
	long := strings.Repeat("{\"filler\":true}\n", 10_000)
	for name, change := range map[string]func(*file){
		"same size":            func(f *file) { f.write(0, `{"n":2}`) },
		"truncated":            func(f *file) { f.write(os.O_TRUNC, "{}\n") },
		"deleted":              func(f *file) { _ = os.Remove(f.path) },
		"replaced and longer":  func(f *file) { _ = os.Rename(newFile(f.t, "{\"n\":2}\n"+long+"{}\n{}\n").path, f.path) },
		"rewritten and longer": func(f *file) { f.write(os.O_TRUNC, "{}\n"+long+long) },
		"last line goes on":    func(f *file) { f.write(os.O_APPEND, "{}\n") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFile(t, "{\"n\":1}\n"+long+"{}")
			if _, err := f.read(); err != nil {
				t.Fatal(err)
			}
			change(f)
			if lines, err := f.read(); !errors.Is(err, ErrRewritten) || lines != nil {
				t.Errorf("read %d lines, %v; want ErrRewritten", len(lines), err)
			}
		})
	}
}

// A file system with a coarse clock gives a rewrite the stamp that the tail already has.
func TestARecentStampProvesNothing(t *testing.T) {
	f := newFile(t, "{\"n\":1}\n")
	f.expect(`1 {"n":1}`)
	f.write(0, `{"n":2}`)
	stamp, _ := Stat(f.path)
	f.tail.stamp, f.tail.proven = stamp, stamp.provenAt(time.Unix(0, stamp.Changed))
	if _, err := f.read(); f.tail.Fresh() || !errors.Is(err, ErrRewritten) {
		t.Errorf("read gave %v, want ErrRewritten", err)
	}
}

func TestAChecksumFindsAnEditThatCameWithAnAppend(t *testing.T) {
	f := newFile(t, "{\"n\":1}\n"+strings.Repeat("\n", 2*window))
	f.expect(`1 {"n":1}`)
	f.write(os.O_APPEND, "{}\n")
	if _, err := f.read(); err != nil || !f.tail.Unchecked() || !f.tail.Checksum().Matches() {
		t.Fatalf("a plain append: %v", err)
	}
	f.write(0, `{"n":2}`)
	if f.tail.Checksum().Matches() {
		t.Error("the checksum missed the edit")
	}
}

func TestAnyPiecesGiveTheSameLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var content strings.Builder
	for range 300 {
		fmt.Fprintf(&content, "{\"text\":%q}%s", strings.Repeat("x", random.IntN(1<<random.IntN(19))), []string{"\n", "\r\n", "\n\n"}[random.IntN(3)])
	}
	want := numbered(new(Scanner).Blocks(iotest.HalfReader(strings.NewReader(content.String())), 0))
	f, got := newFile(t, ""), []string(nil)
	for rest := content.String(); rest != ""; {
		size := min(len(rest), 1+random.IntN(1<<random.IntN(19)))
		f.write(os.O_APPEND, rest[:size])
		lines, err := f.read()
		if err != nil {
			t.Fatal(err)
		}
		got, rest = append(got, lines...), rest[size:]
	}
	if len(want) != 300 || !slices.Equal(got, want) {
		t.Errorf("read %d lines piece by piece and %d at once, or they differ", len(got), len(want))
	}
}

type letters struct{}

func (letters) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func TestAnEndlessLineCostsBoundedMemory(t *testing.T) {
	const size = 20 * codec.MaxBytes
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := numbered(new(Scanner).Blocks(io.MultiReader(strings.NewReader("{}\n"), io.LimitReader(letters{}, size), strings.NewReader("\n[]\n")), size))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !slices.Equal(got, []string{"1 {}", "2 too long", "3 []"}) || used > 5*codec.MaxBytes {
		t.Errorf("read %q with %d bytes", got, used)
	}
}

func TestAppendEndsAnUnfinishedLineFirst(t *testing.T) {
	f := newFile(t, `{"torn`)
	if err := Append(f.path, []byte("{}\n")); err != nil {
		t.Fatal(err)
	}
	f.expect(`1 {"torn`, "2 {}")
}
