package render

import (
	"fmt"
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Claimed prints an issue that the caller holds and, for a person, on what terms.
func (p *Printer) Claimed(verb string, v crumb.View) {
	p.Changed(verb, v)
	if c := v.Claim; c != nil && c.ExpiresAt != nil {
		p.Note("Its token is %s. It lapses %s, unless cr heartbeat renews it.", c.Token, p.when(*c.ExpiresAt))
	}
}

// Released prints issues that were given up, and says so of each that this has made stuck.
func (p *Printer) Released(views rpc.OneOrMany[crumb.View]) {
	p.Changed("Released", views...)
	for i := range views {
		if v := &views[i]; v.Stuck != nil && p.DryRun {
			p.Note("%s would be stuck: %s", v.ID, v.Stuck.Message)
		} else if v.Stuck != nil {
			p.Note("%s is now stuck: %s", v.ID, v.Stuck.Message)
		}
	}
}

// Stuck prints issues with all of the reason why they wait for a person.
func (p *Printer) Stuck(views []crumb.View) {
	p.stuckIssues(views)
	p.tally(len(views), "stuck issue")
	if len(views) > 0 {
		p.Note("Once the cause is dealt with: cr retry ID --note TEXT")
	}
}

func (p *Printer) stuckIssues(views []crumb.View) {
	if !p.Terminal {
		for i := range views {
			p.plainIssue(&views[i], string(views[i].Stuck.Why), views[i].Stuck.Message)
		}
		return
	}
	p.issues(views, func(v *crumb.View) row {
		r := p.issueRow(v)
		r.notes, r.extra, r.below = nil, span{}, red.of(string(v.Stuck.Why)+": "+v.Stuck.Message)
		return r
	})
}

// OfferOverride tells a person how to overrule a refusal. An agent would take it for an order, so a pipe gets nothing.
func OfferOverride(f *os.File, closing bool) {
	p := New(f)
	if !p.Terminal {
		return
	}
	offer := "or overrule that with --force"
	if closing {
		offer += ", or give up on the issue with --dropped"
	}
	p.paragraph("    ", dim, offer)
	_ = p.Flush() // there is nowhere left to report a failure
}

// isGivenUp reports whether the issue was closed without being done.
func isGivenUp(v *crumb.View) bool { return v.Resolution != nil && *v.Resolution != crumb.Done }

func (p *Printer) claim(c *crumb.Claim) span {
	switch {
	case c == nil:
		return span{}
	case c.ExpiresAt == nil:
		return plain.f("made %s", p.when(c.Since))
	case c.Expired:
		return red.f("made %s, lapsed %s", p.when(c.Since), p.when(*c.ExpiresAt))
	}
	return plain.f("made %s, lapses %s", p.when(c.Since), p.when(*c.ExpiresAt))
}

func position(w *crumb.Position) span {
	if w.State == crumb.PhaseDone {
		return green.of("done")
	}
	return plain.f("%s is %s, attempt %d of %d", w.Phase, w.State, w.Attempt, w.MaxAttempts)
}

// cost is in cents, unless that would show a cost as none.
func cost(u *crumb.Usage) string {
	switch {
	case u == nil || u.CostUSD == 0:
		return ""
	case u.CostUSD < 0.01:
		return fmt.Sprintf("$%.4f", u.CostUSD)
	}
	return fmt.Sprintf("$%.2f", u.CostUSD)
}

func usage(u *crumb.Usage) span {
	if u == nil || u.Tokens == 0 {
		return plain.of(cost(u))
	}
	return plain.of(strings.TrimPrefix(cost(u)+", "+Count(int(u.Tokens), "token"), ", "))
}
