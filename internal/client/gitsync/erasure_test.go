package gitsync_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// Three clones write, erase and sync in a random order. Each secret is written
// in one line, so whoever can see it can erase all of it, and lines share secrets so that erasures overlap.
func TestErasedTextGoesEverywhereAndNothingElseDoes(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for seed := range uint64(4) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { simulateErasures(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

// spill writes two new secrets in one line, by one of the ways in which text comes in.
func (p peer) spill(r *rand.Rand, first, second string) {
	ids := p.ids()
	id, text := ids[r.IntN(len(ids))], first+" and "+second
	switch r.IntN(5) {
	case 0:
		p.try("update", `{"id":%q,"description":"is\n%s\"","add_label":[%q]}`, id, first, second)
	case 1:
		p.try("comment.add", `{"id":%q,"text":%q}`, id, text)
	case 2:
		p.try("phase.complete", `{"id":%q,"phase":"cook","payload":{"intent":%q}}`, id, text)
	case 3:
		p.try("create", `{"title":%q,"parent":%q}`, text, ids[0])
	default:
		line := fmt.Sprintf(`{"id":%q,"event_type":"comment","updated_at":%q,"text":%q}`+"\n", id, time.Now().UTC().Format(time.RFC3339Nano), text)
		must(p.t, jsonl.Append(p.store.Workspace().Log(event.Issues), []byte(line)))
	}
}

func simulateErasures(t *testing.T, r *rand.Rand) {
	remote := newRemote(t)
	peers := []peer{newPeer(t, remote, time.Now), newPeer(t, remote, time.Now), newPeer(t, remote, time.Now)}
	syncAll := func() {
		for _, i := range r.Perm(len(peers)) {
			peers[i].sync()
		}
	}
	peers[0].do("create", `{"title":"Root","type":"feature"}`)
	peers[0].sync()
	syncAll()

	var secrets, erased []string
	written := map[string]bool{} // each line as its writer first stored it
	for range 120 {
		p, roll := peers[r.IntN(len(peers))], r.IntN(100)
		before := p.lines()
		switch {
		case roll < 20:
			p.sync()
			continue
		case roll < 45 && len(secrets) > 0:
			secret := secrets[max(0, len(secrets)-1-r.IntN(8))]
			if p.try("erase", `{"text":%q}`, secret) {
				erased = append(erased, secret)
			}
		case roll < 75:
			secrets = append(secrets, fmt.Sprintf("<key-%d>", len(secrets)), fmt.Sprintf("<key-%d>", len(secrets)+1))
			p.spill(r, secrets[len(secrets)-2], secrets[len(secrets)-1])
		case len(p.ids()) > 1:
			p.edit(r)
		}
		for _, line := range p.lines()[len(before):] {
			written[line] = true
		}
	}
	syncAll()
	syncAll()
	if len(erased) < 5 {
		t.Fatalf("only %d erasures were made", len(erased))
	}

	history, err := exec.Command("git", "-C", remote, "log", "-p", "--text", "crumbs-sync").Output()
	must(t, err)
	want := peers[0].do("export", `{}`)
	for i, p := range peers {
		if got := p.do("export", `{}`); !bytes.Equal(got, want) {
			t.Errorf("clone %d differs from clone 0:\n%s\n%s", i, got, want)
		}
		reachable, err := exec.Command("git", "-C", p.store.Workspace().Root, "log", "-p", "--text", "--all", "--reflog").Output()
		must(t, err)
		kept := slices.Concat(history, reachable, p.files())
		lines := p.lines()
		for line := range written {
			for _, secret := range erased {
				line = strings.ReplaceAll(line, secret, strings.Repeat("*", len(secret)))
			}
			if !slices.Contains(lines, line) {
				t.Errorf("clone %d has lost %s", i, line)
			}
		}
		for _, secret := range erased {
			if bytes.Contains(kept, []byte(secret)) {
				t.Errorf("clone %d or the remote still has %s", i, secret)
			}
		}
	}
}

// files returns the content of every file of the tracker.
func (p peer) files() (all []byte) {
	ws := p.store.Workspace()
	for _, dir := range []string{ws.Dir(), ws.Private()} {
		must(p.t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				data, _ := os.ReadFile(path)
				all = append(all, data...)
			}
			return err
		}))
	}
	return all
}
