package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

func (b *bench) describeMachine() string {
	ask := func(args ...string) string {
		out, _, _ := b.run(b.dir, args...) // what cannot be had is left out
		return strings.TrimSpace(string(out))
	}
	parts := []string{fmt.Sprintf("%d cores of %s", runtime.NumCPU(), cmp.Or(procValue("/proc/cpuinfo", "model name"), runtime.GOARCH))}
	if memory := procBytes("/proc/meminfo", "MemTotal"); memory > 0 {
		parts = append(parts, fmt.Sprintf("%.0f GiB of memory", memory/(1<<30)))
	}
	parts = append(parts, ask("uname", "-sr"), ask("findmnt", "--noheadings", "--output", "FSTYPE", "--target", b.dir),
		runtime.Version(), ask("git", "--version"), ask(b.cr(), "--version"))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// writeDocs fills in the tables of the pages, and draws the chart.
func (r *results) writeDocs(dir string) error {
	notes := append([]string{"Measured on " + r.Machine + "."}, r.Notes...)
	if len(r.Failures) > 0 {
		notes = append(notes, fmt.Sprintf("**%d measurements failed, and their rows are missing.**", len(r.Failures)))
	}
	page := filepath.Join(dir, "performance.md")
	return errors.Join(
		fillIn(page, "goals", markdown(r.goalTable(func(t target) string { return t.text }))+"\n"+strings.Join(notes, "\n")+"\n"),
		fillIn(page, "commands", r.commandTable()),
		fillIn(filepath.Join(dir, "board.md"), "speed", boardTable(r.where(func(row row) bool { return row.Section == "board" }))),
		os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(r.chart()), 0o666))
}

// fillIn replaces what stands between a pair of markers in a page.
func fillIn(path, name, text string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->"
	before, rest, _ := strings.Cut(string(page), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s lacks the lines %q and %q", path, strings.TrimSpace(begin), end)
	}
	return os.WriteFile(path, []byte(before+begin+text+end+after), 0o666)
}

// commandTable has the commands that a loop runs most, and those that return the most.
func (r *results) commandTable() string {
	columns := [][2]string{
		{viaSocket, "100,000"}, {viaMCP, "100,000"}, {viaDaemon, "100"}, {viaDaemon, "100,000"},
		{viaDirect, "100"}, {viaDirect, "10,000"}, {viaDirect, "100,000"}, {viaDirect, "1,000,000"},
	}
	table := [][]string{{"Command"}}
	for _, column := range columns {
		table[0] = append(table[0], column[0]+", "+column[1])
	}
	for _, name := range []string{"show", "ready --limit 10", "stats", "prime", "log --since 1h", "create", "claim", "phase complete", "close", "search", "list --all"} {
		cells := make([]string, len(columns))
		for _, row := range r.Rows {
			if i := slices.Index(columns, [2]string{row.Via, row.Project}); i >= 0 && row.What == name && (row.Section == "commands" || row.Section == "cache") {
				cells[i] = row.marked(row.amount(row.Value))
			}
		}
		table = append(table, append([]string{"`" + name + "`"}, cells...))
	}
	return markdown(table)
}

// marked sets the text of a row that missed its goal in bold.
func (r row) marked(text string) string {
	if r.missed() {
		return "**" + text + "**"
	}
	return text
}

func markdown(table [][]string) (text string) {
	if len(table) == 1 {
		return "Not measured.\n"
	}
	for i, cells := range table {
		text += "| " + strings.Join(cells, " | ") + " |\n"
		if i == 0 {
			text += strings.Repeat("|---", len(cells)) + "|\n"
		}
	}
	return text
}
