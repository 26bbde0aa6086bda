package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// importPatience bounds bd's import, which is its slowest call by far.
const importPatience = 15 * time.Minute

// peer is bd with a project of its own. It is outside git, which spares bd its calls to git.
type peer struct {
	*bench
	program, home string
	daemon        *exec.Cmd
	socket        *wire
}

// newPeer gives bd the issues of a beads project, from the cache if they have been imported before.
func (b *bench) newPeer(program string, p *project) (*peer, error) {
	data, err := os.ReadFile(beadsFile(p.dir))
	if err != nil {
		return nil, err
	}
	cache, err := filepath.Abs(cmp.Or(b.peerCache, b.dir))
	if err != nil {
		return nil, err
	}
	bd := &peer{bench: b, program: program, home: b.path(fmt.Sprint("bd", p.total))}
	prepared := filepath.Join(cache, fmt.Sprint(p.total, "-", event.HashEventID(b.peerVersion(program), codec.Shared(data))))
	if _, err := os.Stat(prepared); err != nil {
		fmt.Printf("bd imports %s issues, once for each -bd-cache\n", p.name)
		if err := bd.prepare(p, prepared); err != nil {
			return nil, err
		}
	}
	// bd judges by the files' times whether its database is stale, so they are kept.
	_, _, err = b.run(b.dir, "cp", "-Rp", prepared, bd.home)
	return bd, err
}

func (b *bench) peerVersion(program string) string {
	out, _, _ := b.run(b.dir, program, "--version") // a bd that cannot run fails its first row
	return strings.TrimSpace(string(out))
}

func (bd *peer) prepare(p *project, prepared string) error {
	draft := prepared + ".draft"
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(filepath.Join(draft, ".beads"), 0o777)); err != nil {
		return err
	}
	// Without --quiet, init asks the internet for a newer version.
	if _, _, err := bd.run(draft, bd.program, "init", "--quiet", "--prefix", prefix, "--skip-hooks", "--skip-merge-driver"); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(bd.ctx, importPatience)
	defer cancel()
	if out, err := bd.command(ctx, draft, bd.program, "--no-daemon", "import", "-i", beadsFile(p.dir)).CombinedOutput(); err != nil {
		return fmt.Errorf("bd import: %w: %.300s", err, out)
	}
	// The first write after an import exports everything again, and takes ten times as long as the rest.
	if _, _, err := bd.run(draft, bd.program, "--no-daemon", "update", p.probe.ID, "--notes", "Seen"); err != nil {
		return err
	}
	return os.Rename(draft, prepared)
}

// startDaemon returns once bd says that it uses its daemon, for it would go direct in silence.
func (bd *peer) startDaemon() (err error) {
	bd.daemon = bd.command(bd.ctx, bd.home, bd.program, "daemon", "start", "--local", "--foreground")
	if err := bd.daemon.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && bd.ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		bd.socket, err = dial(filepath.Join(bd.home, ".beads", "bd.sock"))
		if err == nil {
			_, err = bd.via(viaDaemon).send(command{bd: "info", check: has(`"mode":"daemon"`)})
			break
		}
	}
	return cmp.Or(bd.ctx.Err(), err)
}

func (bd *peer) stopDaemon() {
	bd.socket.close()
	end(bd.daemon)
	bd.daemon, bd.socket = nil, nil
}

func (bd *peer) via(name string) via {
	return via{name: "bd " + name, has: func(c command) bool { return c.bd != "" }, send: func(c command) (time.Duration, error) {
		args := append([]string{bd.program, "--json"}, strings.Fields(c.bd)...)
		if name == viaDirect {
			args = append(args, "--no-daemon")
		}
		if c.bdCheck != nil {
			c.check = c.bdCheck
		}
		return checked(respelt(c.check))(bd.run(bd.home, args...))
	}}
}

// show times show on bd's own socket.
func (bd *peer) show(a *answers) timed {
	request := fmt.Appendf(nil, `{"operation":"show","args":%s,%s}`+"\n", idParams(a.probe.ID), pair("expected_db", filepath.Join(bd.home, ".beads", "beads.db")))
	return timed{"bd " + viaSocket, func() (time.Duration, error) {
		took, err := bd.socket.exchange(request)
		return checked(respelt(showCommand(a).check))(bd.socket.reply, took, err)
	}}
}

// respelt applies a check to JSON that is spaced and escaped in another way than cr's.
func respelt(ok check) check {
	return func(out []byte) error {
		var value any
		if err := codec.Unmarshal(out, &value); err != nil {
			return fmt.Errorf("the answer %w: %.200s", err, out)
		}
		return ok(marshal(value))
	}
}
