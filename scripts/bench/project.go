package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// project is a git repository with a tracker whose right answers are known.
type project struct {
	*answers
	name, dir string
	beads     bool
	// daemon and socket are set while a daemon runs.
	daemon rpc.DaemonStatus
	socket *wire
	// indexed is set once its text index has been timed.
	indexed bool
}

// newProject generates a project. With no size it has its shape's own.
func (b *bench) newProject(shapeName string, size int, beads bool) (*project, error) {
	s, err := findShape(shapeName, size)
	if err != nil {
		return nil, err
	}
	s.beads = s.beads || beads
	p := &project{name: thousands(s.size), beads: s.beads}
	if s.name != "realistic" {
		p.name = s.name + " " + p.name
	}
	p.dir, err = b.newRepository()
	if err != nil {
		return nil, err
	}
	p.answers, err = generate(p.dir, s, 1)
	if err == nil && !p.beads {
		_, _, err = b.run(p.dir, b.cr(), "init")
	}
	return p, err
}

func (b *bench) newRepository(flags ...string) (dir string, err error) {
	dir, err = os.MkdirTemp(b.dir, "project")
	if err == nil {
		_, _, err = b.run(dir, append([]string{"git", "init", "--quiet"}, flags...)...)
	}
	return dir, err
}

// withProjects calls use with a realistic project of each size, and then removes them.
func (b *bench) withProjects(sizes []int, beads bool, use func(...*project) error) error {
	var projects []*project
	for _, size := range sizes {
		p, err := b.newProject("realistic", size, beads)
		if err != nil {
			return err
		}
		defer b.remove(p)
		projects = append(projects, p)
	}
	return use(projects...)
}

// withDaemons calls use with each size of project in turn, while its daemon runs.
func (b *bench) withDaemons(sizes []int, use func(*project) error) (err error) {
	for _, size := range sizes {
		err = errors.Join(err, b.withProjects([]int{size}, false, func(ps ...*project) error {
			if _, err := b.start(ps[0]); err != nil {
				return err
			}
			return use(ps[0])
		}))
	}
	return err
}

func (b *bench) remove(p *project) {
	b.failed(p.name, b.stop(p))
	os.RemoveAll(p.dir)
}

// start times the daemon's start, up to its first answer about an issue.
func (b *bench) start(p *project) (time.Duration, error) {
	out, took, err := b.run(p.dir, b.cr(), "daemon", "start", "--json")
	if err == nil {
		err = codec.UnmarshalString(string(out), &p.daemon)
	}
	if err == nil {
		p.socket, err = dial(p.daemon.Socket)
	}
	if err != nil {
		return 0, err
	}
	answered, err := p.show().run()
	return took + answered, err
}

func (b *bench) stop(p *project) (err error) {
	if p.socket != nil {
		p.socket.close()
		p.socket = nil
		_, _, err = b.run(p.dir, b.cr(), "daemon", "stop")
	}
	return err
}

// restart times a start, and leaves the daemon running.
func (b *bench) restart(name string, p *project) timed {
	return timed{name, func() (time.Duration, error) {
		if err := b.stop(p); err != nil {
			return 0, err
		}
		return b.start(p)
	}}
}

// show times show on the project's open socket.
func (p *project) show() timed { return socketVia(p.socket).step(showCommand(p.answers)) }

func (p *project) files() []string {
	if p.beads {
		return []string{beadsFile(p.dir)}
	}
	return logFiles(p.dir)
}

// size is that of the logs, in bytes.
func (p *project) size() (total float64) {
	for _, path := range p.files() {
		if info, err := os.Stat(path); err == nil {
			total += float64(info.Size())
		}
	}
	return total
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := codec.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return nil
}
