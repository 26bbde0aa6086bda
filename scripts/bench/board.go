package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// timeBoard times the page in Chromium, with a board that has the project in its own process and one that asks the daemon.
func (b *bench) timeBoard() (err error) {
	script, err := filepath.Abs("web/scripts/measure.mjs")
	if err != nil {
		return err
	}
	if _, err := os.Stat("web/node_modules"); err != nil || os.Getenv("CHROMIUM") == "" {
		b.note("The board was not timed. That takes npm, and CHROMIUM as make bench sets it.")
		return nil //nolint:nilerr // as with bd, a missing program is no failure
	}
	for _, size := range b.sizesOr(10_000, 100_000) {
		err = errors.Join(err, b.withProjects([]int{size}, false, func(ps ...*project) (err error) {
			if b.via.has(viaDirect) {
				err = b.timePage(ps[0], script, viaDirect)
			}
			if !b.via.has(viaDaemon) || err != nil {
				return err
			}
			if _, err := b.start(ps[0]); err != nil {
				return err
			}
			return b.timePage(ps[0], script, viaDaemon)
		}))
	}
	return err
}

func (b *bench) timePage(p *project, script, via string) error {
	server := b.command(b.ctx, p.dir, b.cr(), "board", "--no-open")
	server.Stderr = os.Stderr
	printed, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	defer end(server)
	url, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		return fmt.Errorf("cr board printed no address: %w", err)
	}
	out, _, err := b.run(p.dir, "node", script, strings.TrimSpace(url), logFiles(p.dir)[event.Issues], p.ready[0], rareWord, strconv.Itoa(p.rare))
	if err != nil {
		return err
	}
	var m medians
	if err := codec.UnmarshalString(string(out), &m); err != nil {
		return err
	}
	for _, r := range []struct {
		key, what string
		allowed   float64
	}{
		{"first", "first issue on screen", 0.300}, {"change", "outside change to screen", 0.075},
		{"rare", "search, a rare word", 0.075}, {"common", "search, a common word", 0.075},
		// One frame in twenty may be dropped at 60 Hz.
		{"frame", "slow frame in a storm", 0.034},
	} {
		bare := row{Project: p.name, What: r.what, Via: via, Value: m[r.key], Baseline: "bare page", Base: m["bare "+r.key]}
		goal := bare
		goal.Goal, goal.Baseline, goal.Base = boardGoal, "allowed", r.allowed
		b.add(bare, goal)
	}
	return nil
}

// boardTable sets each figure on one line with both of its baselines.
func boardTable(rows []row) string {
	table := [][]string{{"What", "Issues", "Figure", "Bare page", "Ratio", "Goal"}}
	for i := 0; i+1 < len(rows); i += 2 {
		r, goal := rows[i], rows[i+1]
		table = append(table, []string{r.What + ", " + r.Via, r.Project, goal.marked(r.amount(r.Value)), r.amount(r.Base), r.ratio(), "≤ " + r.amount(goal.Base)})
	}
	return markdown(table)
}
