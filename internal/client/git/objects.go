package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// Objects reads refs, trees and blobs through one git cat-file, because starting git costs more than any of them.
type Objects struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr messages
}

// Objects starts one, which the caller closes.
func (g *Program) Objects(ctx context.Context) (*Objects, error) {
	o := &Objects{cmd: g.command(ctx, "cat-file", "--batch")}
	o.cmd.Stderr = &o.stderr
	out, err := o.cmd.StdoutPipe()
	if err == nil {
		o.out = bufio.NewReader(out)
		o.in, err = o.cmd.StdinPipe()
	}
	if err == nil {
		err = o.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run git: %w", err)
	}
	return o, nil
}

// Close ends its git.
func (o *Objects) Close() error {
	_ = o.in.Close() // its exit status says what went wrong
	return o.cmd.Wait()
}

// read returns the id and content of the object with the given name, or "" if there is none.
func (o *Objects) read(name string) (id string, data []byte, err error) {
	_, _ = io.WriteString(o.in, name+"\n") // if git has gone, the read fails too
	header, err := o.out.ReadString('\n')
	if err == nil && strings.HasSuffix(header, " missing\n") {
		return "", nil, nil
	}
	var size int
	if err == nil {
		_, err = fmt.Sscan(header, &id, new(string), &size)
	}
	if err == nil {
		data = make([]byte, size+1)
		_, err = io.ReadFull(o.out, data)
	}
	if err != nil {
		_ = o.Close() // only then is its message whole
		return "", nil, o.stderr.explain(err)
	}
	return id, data[:size], nil
}

// Content is read for an object that must be there. No name has no content.
func (o *Objects) Content(name string) (id string, data []byte, err error) {
	if name == "" {
		return "", nil, nil
	}
	if id, data, err = o.read(name); err == nil && id == "" {
		err = fmt.Errorf("git has lost the object %s: check the repository with git fsck", name)
	}
	return id, data, err
}

// Commit returns the id of the commit with the given name, or "".
func (o *Objects) Commit(name string) (string, error) {
	id, _, err := o.read(name + "^{commit}")
	return id, err
}

// Tree maps the names in a tree to object ids. Symlinks and submodules are in neither map.
type Tree struct{ Files, Folders map[string]string }

// Tree reads the tree with the given name, or that of a commit. No name gives an empty one.
func (o *Objects) Tree(name string) (Tree, error) {
	t := Tree{map[string]string{}, map[string]string{}}
	if name == "" {
		return t, nil
	}
	self, data, err := o.Content(name + "^{tree}")
	// An entry is "MODE NAME", a NUL, and the raw bytes of an id.
	for idSize := len(self) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < idSize {
			return t, fmt.Errorf("the git tree %s is cut short", self)
		}
		octal, entry, _ := strings.Cut(string(head), " ")
		switch mode, _ := strconv.ParseUint(octal, 8, 32); mode &^ 0o7777 {
		case 0o100000:
			t.Files[entry] = hex.EncodeToString(rest[:idSize])
		case 0o040000:
			t.Folders[entry] = hex.EncodeToString(rest[:idSize])
		}
		data = rest[idSize:]
	}
	return t, err
}
