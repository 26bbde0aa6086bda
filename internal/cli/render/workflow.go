package render

import (
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Workflows draws each workflow from top to bottom, with an arrow from each review back to what it reviews.
func (p *Printer) Workflows(workflows []crumb.Workflow) {
	if len(workflows) == 0 {
		p.Note("There are no workflows in .crumbs/config.yaml, so an issue takes the built-in phases in any order.")
	}
	for i, w := range workflows {
		if i > 0 {
			p.line()
		}
		p.line(bold.of(string(w.For)))
		arrows := backArrows(w.Steps)
		rows := make([]row, len(w.Steps))
		for at, step := range w.Steps {
			rows[at] = row{cells: []cell{{yellow.of(arrows[at]), cyan.of(string(step.Phase))}}, text: dim.of(settings(step)), whole: true}
		}
		p.table("  ", rows)
	}
}

// backArrows returns what stands to the left of each step. An arrow takes the innermost column that is free all along it.
func backArrows(steps []crumb.Step) []string {
	var columns [][]rune
	for end, step := range steps {
		start := slices.IndexFunc(steps, func(s crumb.Step) bool { return s.Phase == step.Reviews })
		if start < 0 {
			continue
		}
		free := slices.IndexFunc(columns, func(column []rune) bool { return strings.TrimSpace(string(column[start:end+1])) == "" })
		if free < 0 {
			free, columns = len(columns), append(columns, []rune(strings.Repeat(" ", len(steps))))
		}
		copy(columns[free][start:], []rune("╭"+strings.Repeat("│", end-start-1)+"╰"))
	}
	arrows := make([]string, len(steps))
	for at := range steps {
		var drawn []rune
		gap, tip := ' ', "  "
		for _, column := range slices.Backward(columns) {
			own := column[at]
			shown := own
			if gap != ' ' { // an outer arrow crosses this column
				shown = map[rune]rune{' ': '─', '│': '│', '╭': '┬', '╰': '┴'}[own]
			}
			if own == '╭' {
				gap, tip = '─', "▶ "
			} else if own == '╰' && tip == "  " {
				gap, tip = '─', "─ "
			}
			drawn = append(drawn, shown, gap)
		}
		if len(columns) > 0 {
			arrows[at] = string(drawn) + tip
		}
	}
	return arrows
}

func settings(step crumb.Step) string {
	parts := []string{Count(step.MaxAttempts, "attempt")}
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+" "+value)
		}
	}
	add("reviews", string(step.Reviews))
	add("prompt", step.Prompt)
	if step.Timeout > 0 {
		add("timeout", time.Duration(step.Timeout).String())
	}
	add("run", step.Run)
	return strings.Join(parts, ", ")
}
