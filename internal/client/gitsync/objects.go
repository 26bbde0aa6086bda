package gitsync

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

// objects reads refs, trees and blobs through one git cat-file, because starting git costs more than any of them.
type objects struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr messages
}

func (g *git) objects(ctx context.Context) (*objects, error) {
	o := &objects{cmd: g.command(ctx, "cat-file", "--batch")}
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

func (o *objects) close() error {
	_ = o.in.Close() // its exit status says what went wrong
	return o.cmd.Wait()
}

// read returns the id and content of the object with the given name, or "" if there is none.
func (o *objects) read(name string) (id string, data []byte, err error) {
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
		_ = o.close() // only then is its message whole
		return "", nil, o.stderr.explain(err)
	}
	return id, data[:size], nil
}

// content is read for an object that must be there. No name has no content.
func (o *objects) content(name string) (id string, data []byte, err error) {
	if name == "" {
		return "", nil, nil
	}
	if id, data, err = o.read(name); err == nil && id == "" {
		err = fmt.Errorf("git has lost the object %s: check the repository with git fsck", name)
	}
	return id, data, err
}

// commit returns the id of the commit with the given name, or "".
func (o *objects) commit(name string) (string, error) {
	id, _, err := o.read(name + "^{commit}")
	return id, err
}

// tree maps the names in a tree to object ids. Symlinks and submodules are in neither map.
type tree struct{ files, folders map[string]string }

// tree reads the tree with the given name, or that of a commit. No name gives an empty one.
func (o *objects) tree(name string) (tree, error) {
	t := tree{map[string]string{}, map[string]string{}}
	if name == "" {
		return t, nil
	}
	self, data, err := o.content(name + "^{tree}")
	// An entry is "MODE NAME", a NUL, and the raw bytes of an id.
	for idSize := len(self) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < idSize {
			return t, fmt.Errorf("the git tree %s is cut short", self)
		}
		octal, entry, _ := strings.Cut(string(head), " ")
		switch mode, _ := strconv.ParseUint(octal, 8, 32); mode &^ 0o7777 {
		case 0o100000:
			t.files[entry] = hex.EncodeToString(rest[:idSize])
		case 0o040000:
			t.folders[entry] = hex.EncodeToString(rest[:idSize])
		}
		data = rest[idSize:]
	}
	return t, err
}
