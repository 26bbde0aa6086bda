package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	codeFiles = 1000
	// wideWorkers is also the width of the wide plan.
	wideWorkers = 8
)

// codebase is a project with code, on which tasks are run.
type codebase struct {
	*project
	tasks int
}

func (b *bench) timeRun() (err error) {
	for _, use := range []func(*codebase) error{b.timeTask, b.timeChecks, b.timeWidePlan, b.timeIdleWorker} {
		err = errors.Join(err, b.withCodebase(use))
	}
	return err
}

func (b *bench) withCodebase(use func(*codebase) error) error {
	dir, err := b.newRepository()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for i := range codeFiles {
		path := filepath.Join(dir, "src", strconv.Itoa(i/20), strconv.Itoa(i))
		text := strings.Repeat(fmt.Sprintln("A line of file", i), 100)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	if _, err := b.script(dir, []string{b.cr(), "init", "--prefix", "t"},
		[]string{"git", "add", "--all"}, []string{"git", "commit", "--quiet", "--message", "Start"},
	); err != nil {
		return err
	}
	return use(&codebase{project: &project{name: thousands(codeFiles) + " files", dir: dir}})
}

func taskID(n int) string { return "t-" + strconv.Itoa(n) }

// addTasks returns the ids of n new tasks. Each waits for those that are the given distances before it.
func (b *bench) addTasks(c *codebase, n int, distances ...int) (ids []string, err error) {
	for range n {
		args := []string{b.cr(), "create", "--id", taskID(c.tasks), "Add file " + taskID(c.tasks)}
		for _, distance := range distances {
			if distance <= c.tasks {
				args = append(args, "--depends-on", taskID(c.tasks-distance))
			}
		}
		if _, err := b.script(c.dir, args); err != nil {
			return nil, err
		}
		ids, c.tasks = append(ids, taskID(c.tasks)), c.tasks+1
	}
	return ids, nil
}

// runCommand has an agent that runs the given script, and then adds a file named for its task.
func (b *bench) runCommand(script string, flags ...string) []string {
	agent := `if [ "$CRUMBS_PHASE" = probe ]; then echo {} >"$CRUMBS_RESULT"; else ` + script + `; echo done >"$CRUMBS_ISSUE"; fi`
	return slices.Concat([]string{"XDG_STATE_HOME=" + b.path("state"), b.cr(), "run", "--json"}, flags, []string{"--", "sh", "-c", agent})
}

// runTasks times a whole run, from its start to its exit.
func (b *bench) runTasks(c *codebase, ids, command []string) (time.Duration, error) {
	took, err := b.script(c.dir, command)
	return took, errors.Join(err, b.checkLanded(c, ids))
}

// checkLanded wants the given tasks' files on the branch, and one commit and one close for each task so far.
func (b *bench) checkLanded(c *codebase, ids []string) error {
	_, files := checked(lines(len(ids)))(b.run(c.dir, append([]string{"git", "ls-tree", runner.DefaultBranch}, ids...)...))
	_, commits := checked(lines(c.tasks))(b.run(c.dir, "git", "rev-list", "main.."+runner.DefaultBranch))
	_, closes := checked(items(c.tasks))(b.run(c.dir, b.cr(), "list", "--status", string(crumb.Closed), "--json"))
	return errors.Join(files, commits, closes)
}

// timeTask takes a task's cost from two runs of different lengths, since a run's start and end are paid once.
func (b *bench) timeTask(c *codebase) error {
	const more = 20
	runOf := func(n int) timed {
		return timed{strconv.Itoa(n), func() (time.Duration, error) {
			ids, err := b.addTasks(c, n)
			if err != nil {
				return 0, err
			}
			return b.runTasks(c, ids, b.runCommand(":"))
		}}
	}
	return b.withCodebase(func(plain *codebase) error {
		short, long := runOf(1), runOf(1+more)
		bare := timed{"bare git", func() (time.Duration, error) { return b.landByHand(plain, more) }}
		m, err := b.measure(100*b.budget, manyRounds, short, long, bare)
		if err == nil {
			b.add(row{Goal: taskGoal, Project: c.name, What: "one more task", Via: viaDirect,
				Value: (m[long.name] - m[short.name]) / more, Baseline: bare.name, Base: m[bare.name] / more})
			b.add(row{Project: c.name, What: "a run of one task", Via: viaDirect, Value: m[short.name], Baseline: bare.name, Base: m[bare.name] / more})
		}
		return err
	})
}

// landByHand times the git commands that n tasks need.
func (b *bench) landByHand(c *codebase, n int) (total time.Duration, err error) {
	for range n {
		id := taskID(c.tasks)
		c.tasks++
		if err := os.WriteFile(filepath.Join(c.dir, id), []byte("done\n"), 0o666); err != nil {
			return 0, err
		}
		took, err := b.script(c.dir,
			[]string{"git", "checkout", "--quiet", "-b", id, "main"},
			[]string{"git", "add", "--all"}, []string{"git", "commit", "--quiet", "--message", "Add file " + id},
			[]string{"git", "rebase", "--quiet", "main"}, []string{"git", "update-ref", "refs/heads/main", "HEAD"})
		if err != nil {
			return 0, err
		}
		total += took
	}
	_, err = checked(lines(1 + c.tasks))(b.run(c.dir, "git", "rev-list", "main"))
	return total, err
}

func (b *bench) timeChecks(c *codebase) error {
	ids, err := b.addTasks(c, 2*wideWorkers)
	if err != nil {
		return err
	}
	took, err := b.runTasks(c, ids, b.runCommand(":", "--workers", strconv.Itoa(wideWorkers), "--check", "sleep 1"))
	if err == nil {
		b.add(row{Goal: checksGoal, Project: c.name, What: "16 tasks, each checked", Via: viaDirect, Value: took.Seconds(), Baseline: "one check", Base: 1})
	}
	return err
}

// timeWidePlan runs layers of tasks, of which each waits for one in the layer before. The ideal is one sleep a layer.
func (b *bench) timeWidePlan(c *codebase) error {
	const layers, sleep = 3, 3
	ids, err := b.addTasks(c, layers*wideWorkers, wideWorkers)
	if err != nil {
		return err
	}
	took, err := b.runTasks(c, ids, b.runCommand(fmt.Sprint("sleep ", sleep), "--workers", strconv.Itoa(wideWorkers)))
	if err == nil {
		b.add(row{Goal: planGoal, Project: c.name, What: fmt.Sprintf("%d layers of %d tasks of %d s", layers, wideWorkers, sleep), Via: viaDirect,
			Value: took.Seconds(), Baseline: "ideal schedule", Base: layers * sleep})
	}
	return err
}

// timeIdleWorker tries both ways in which a run hears of new work.
func (b *bench) timeIdleWorker(c *codebase) error {
	if err := b.timePickUp(c, viaDirect); err != nil {
		return err
	}
	if _, err := b.script(c.dir, []string{b.cr(), "daemon", "start"}); err != nil {
		return err
	}
	err := b.timePickUp(c, viaDaemon)
	_, stopErr := b.script(c.dir, []string{b.cr(), "daemon", "stop"})
	return errors.Join(err, stopErr)
}

// timePickUp times from the start of cr create to the agent's first act, which is to write a file.
func (b *bench) timePickUp(c *codebase, via string) error {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	stamp := b.path("started")
	cmd := b.command(ctx, c.dir, b.runCommand("echo >"+codec.ShellWord(stamp), "--follow")...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // it says only that it was interrupted
	}()
	events := bufio.NewScanner(out)
	var all []string
	pickUp := timed{"idle worker starts", func() (time.Duration, error) {
		// The pause varies, so that work does not arrive in step with any timer of the run's.
		time.Sleep(50*time.Millisecond + rand.N(100*time.Millisecond))
		began := time.Now()
		ids, err := b.addTasks(c, 1)
		if err != nil {
			return 0, err
		}
		all = append(all, ids...)
		if err := awaitLanding(events); err != nil {
			return 0, err
		}
		info, err := os.Stat(stamp)
		if err != nil {
			return 0, err
		}
		return info.ModTime().Sub(began), nil
	}}
	if _, err := pickUp.run(); err != nil { // the first waits for the run to start
		return err
	}
	m, err := b.measure(30*b.budget, manyRounds, pickUp)
	if err = errors.Join(err, b.checkLanded(c, all)); err == nil {
		b.add(row{Goal: pickUpGoal, Project: c.name, What: pickUp.name, Via: via, Value: m[pickUp.name], Baseline: "allowed", Base: 0.1})
	}
	return err
}

func awaitLanding(events *bufio.Scanner) error {
	for events.Scan() {
		var e struct {
			Kind runner.Kind `json:"event"`
		}
		if err := codec.Unmarshal(events.Bytes(), &e); err != nil || e.Kind == runner.Landed {
			return err
		}
		if e.Kind == runner.Failed || e.Kind == runner.Ended {
			return fmt.Errorf("the task did not land: %.300s", events.Bytes())
		}
	}
	return errors.Join(errors.New("the run ended before the task landed"), events.Err())
}
