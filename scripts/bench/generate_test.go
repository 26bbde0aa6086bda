package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func generated(t *testing.T, s shape, seed uint64) *project {
	t.Helper()
	p := &project{dir: t.TempDir(), beads: s.beads}
	var err error
	s.end = cmp.Or(s.end, time.Now())
	p.answers, err = generate(p.dir, s, seed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheSeedDecidesEveryByte(t *testing.T) {
	end := time.Now()
	for _, beads := range []bool{false, true} {
		content := func(seed uint64) (all []byte) {
			for _, path := range generated(t, shape{size: 100, layout: (*generator).epic, beads: beads, end: end}, seed).files() {
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, data...)
			}
			return all
		}
		if first := content(1); !bytes.Equal(first, content(1)) || bytes.Equal(first, content(2)) {
			t.Errorf("with beads=%v, the files should be the same for one seed and differ for another", beads)
		}
	}
}

func TestGenerateLeavesAnExistingTrackerAlone(t *testing.T) {
	s := shape{size: 20, layout: (*generator).loose}
	p := generated(t, s, 1)
	before := p.size()
	if _, err := generate(p.dir, s, 2); !errors.Is(err, os.ErrExist) || p.size() != before {
		t.Errorf("a second generate gave %v, and took the logs from %v bytes to %v", err, before, p.size())
	}
}

func TestTheProductGivesTheExpectedAnswers(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			s.size, s.description = 300, min(s.description, 5000)
			p := generated(t, s, 1)
			v, commands := inProcess(t, p), reads(p.answers)
			if !p.beads {
				commands = slices.Concat(commands, surveys(p.answers), writes(p.answers))
			}
			for _, c := range commands {
				if c.method == "" {
					continue
				}
				if _, err := v.step(c).run(); err != nil {
					t.Errorf("%s: %v", c.name, err)
				}
			}
		})
	}
}

func TestAWrongAnswerIsCaught(t *testing.T) {
	s := shape{size: 300, layout: (*generator).epic}
	v, other := inProcess(t, generated(t, s, 1)), generated(t, s, 2)
	for _, name := range strings.Fields("show ready blocked list stats") {
		if _, err := v.step(findRead(other.answers, name)).run(); err == nil {
			t.Errorf("%s passed with another project's answers", name)
		}
	}
}

func TestAWrongAnswerAboutThePastOrTheBottleneckIsCaught(t *testing.T) {
	s := shape{size: 10_000, layout: (*generator).epic, description: 10}
	v := inProcess(t, generated(t, s, 1))
	s.size /= 2
	other := generated(t, s, 2).answers
	for _, c := range append(surveys(other), findRead(other, "log --since 1h"), findRead(other, "blockers")) {
		if _, err := v.step(c).run(); err == nil {
			t.Errorf("%s passed with another project's answers", c.name)
		}
	}
}

func inProcess(t *testing.T, p *project) via {
	t.Helper()
	conn := client.New(client.Options{Dir: p.dir, Actor: "test", NoDaemon: true})
	t.Cleanup(conn.Disconnect)
	return via{send: func(c command) (time.Duration, error) {
		op := rpc.Lookup(c.method)
		params, err := op.DecodeParams([]byte(cmp.Or(c.params, "{}")))
		if err != nil {
			return 0, err
		}
		out, err := conn.Call(t.Context(), op, params)
		return checked(c.check)(out.Bytes(), 0, err)
	}}
}
