package render

import (
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestARunsSummaryEndsWithWhatToType(t *testing.T) {
	summary := &runner.Summary{
		Into: "crumbs/landed", Merge: "git merge crumbs/landed", Seconds: 3725, Usage: crumb.Usage{CostUSD: 12.5},
		Stuck: []runner.Item{{Issue: "t-s", Title: "Bad \x1b[2J title", Why: crumb.StuckOnReview, Message: strings.Repeat("word ", 30), Hint: "cr retry t-s"}},
	}
	for range 40 {
		summary.Landed = append(summary.Landed, runner.Item{Issue: "t-a", Title: strings.Repeat("long ", 40), Commit: "0123456789abcdef"})
	}
	var out strings.Builder
	p := NewTerminal(&out, 80, false, time.Now())
	p.Summary(summary)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	for _, line := range lines {
		if width(line) > 80 || strings.Contains(line, "\x1b") {
			t.Errorf("this line is too wide, or is not only text: %q", line)
		}
	}
	want := `40 landed, 1 stuck in 1h02m, for $12.50
Take the work: git merge crumbs/landed
See why:       cr show t-s
Try again:     cr retry t-s --note TEXT`
	if len(lines) > 24 || strings.Join(lines[len(lines)-4:], "\n") != want {
		t.Errorf("it does not fit on a screen, or has another ending:\n%s", out.String())
	}
}

// The display erases as many lines as it has drawn, so none may wrap.
func TestAWorkersLineNeverWraps(t *testing.T) {
	for _, columns := range []int{20, 40, 80} {
		for _, id := range []string{"", "t-a", strings.Repeat("長", 50)} {
			var out strings.Builder
			p := NewTerminal(&out, columns, false, time.Now())
			p.worker(runner.Event{Kind: runner.Working, At: time.Now(), Worker: 12, Issue: id, Phase: strings.Repeat("p", 60), Attempt: 2, Title: "One\ntwo " + strings.Repeat("長", 90)}, 10)
			if err := p.Flush(); err != nil || strings.Count(out.String(), "\n") != 1 || width(strings.TrimSuffix(out.String(), "\n")) >= columns {
				t.Errorf("in %d columns it is %q (%v)", columns, out.String(), err)
			}
		}
	}
}
