package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Details prints issues in full.
func (p *Printer) Details(details rpc.OneOrMany[crumb.Detail]) {
	for i := range details {
		if i > 0 {
			p.line()
		}
		p.detail(&details[i])
	}
}

func (p *Printer) detail(d *crumb.Detail) {
	if p.Terminal {
		p.line(icon(&d.View), plain.of(" "), cyan.of(d.ID), plain.of("  "), priority(&d.View), plain.of("  "), issueType(d.Type), plain.of("  "), state(d))
		p.paragraph("", bold, d.Title)
	} else {
		p.plainIssue(&d.View)
	}
	if d.Stuck != nil {
		p.paragraph("", boldRed, "Stuck ("+string(d.Stuck.Why)+"): "+d.Stuck.Message)
	} else if d.NotReady != nil {
		p.paragraph("", yellow, "Not ready: "+*d.NotReady+".")
	}
	p.line()
	p.table("  ", p.facts(d))
	p.section("Description", d.Description)
	p.section("User story", crumb.ValueOf(d.UserStory))
	p.section("Acceptance criteria", crumb.Bullets(d.AcceptanceCriteria))
	p.section("Deliverables", crumb.Bullets(d.Deliverables))
	p.section("Design", crumb.ValueOf(d.Design))
	p.section("Notes", crumb.ValueOf(d.Notes))
	p.section("Close reason", crumb.ValueOf(d.CloseReason))
	p.section("Last review", crumb.ValueOf(d.VerdictSummary))
	p.verbatim("Verify", crumb.ValueOf(d.Verify))
	if run := d.LastGate; run != nil && run.ExitStatus != 0 {
		p.failedGate(run)
	}
	if f := d.LastFailure; f != nil && !d.Status.Finished() {
		p.section("Last failure ("+string(f.Phase)+")", f.Reason)
		p.verbatim("Its output ended", strings.Trim(f.Output, "\n"))
	}
	p.children(d.Children)
	p.edges("Depends on", d.Dependencies, d.ID)
	p.edges("Needed by", d.Dependents, d.ID)
	p.commits(d.Commits)
	if len(d.Comments) > 0 {
		p.heading("Comments")
		p.comments("  ", d.Comments)
	}
}

func (p *Printer) children(children []crumb.Brief) {
	if len(children) == 0 {
		return
	}
	rows := make([]row, len(children))
	for i := range children {
		rows[i] = p.briefRow(&children[i])
		if b := &children[i]; !p.Terminal {
			rows[i] = row{cells: []cell{{plain.of(b.ID)}, {plain.of(string(b.Status))}}, text: plain.of(b.Title)}
		}
	}
	p.heading("Children")
	p.table("  ", rows)
}

func (p *Printer) commits(commits []crumb.Commit) {
	if len(commits) == 0 {
		return
	}
	rows := make([]row, len(commits))
	for i, c := range commits {
		rows[i] = row{cells: []cell{{yellow.f("%.10s", c.Hash)}, {dim.of(p.when(c.At))}}, text: plain.of(c.Subject), extra: magenta.of(c.Author)}
	}
	p.heading("Commits")
	p.table("  ", rows)
}

func (p *Printer) failedGate(run *crumb.GateRun) {
	outcome, output := fmt.Sprint("exit ", run.ExitStatus), cmp.Or(strings.Trim(run.Output, "\n"), "(no output)")
	if run.Commit != "" {
		outcome += fmt.Sprintf(", at %.12s", run.Commit)
	}
	if run.OutputElsewhere {
		output = "(its output stayed where it ran)"
	}
	p.verbatim("Last try of the gate ("+outcome+")", output)
}

func state(d *crumb.Detail) span {
	if d.Ready {
		return green.of(string(d.Status) + ", ready")
	}
	return icon(&d.View).style.of(string(d.Status))
}

func (p *Printer) facts(d *crumb.Detail) (rows []row) {
	add := func(label string, value span) {
		if value.text != "" {
			rows = append(rows, row{cells: []cell{{dim.of(label)}}, text: value, whole: true})
		}
	}
	add("Parent", cyan.of(crumb.ValueOf(d.Parent)))
	if epic := crumb.ValueOf(d.EpicAncestor); epic != crumb.ValueOf(d.Parent) {
		add("Epic", cyan.of(epic))
	}
	if d.ChildrenTotal > 0 {
		add("Children", plain.f("%d of %d closed (%d%%)", d.ChildrenClosed, d.ChildrenTotal, d.ProgressPct))
	}
	add("Assignee", magenta.of(crumb.ValueOf(d.Assignee)))
	add("Claim", p.claim(d.Claim))
	add("Token", dim.of(crumb.ValueOf(d.Claim).Token))
	if isGivenUp(&d.View) {
		add("Resolution", plain.of(string(*d.Resolution)))
	}
	add("Labels", plain.of(strings.Join(d.Labels, ", ")))
	if d.Workflow != nil && (d.Status != crumb.Closed || d.Workflow.State == crumb.PhaseDone) {
		add("Workflow", position(d.Workflow))
	} else if d.CurrentPhase != nil {
		add("Phase", plain.f("%s, attempt %d", *d.CurrentPhase, d.Attempt))
	}
	add("Verdict", verdict(crumb.ValueOf(d.LastVerdict)))
	if d.MaxAttempts != nil {
		add("Attempts", plain.f("%d of %d", d.Attempts, *d.MaxAttempts))
	} else if d.Attempts > 0 {
		add("Attempts", plain.f("%d", d.Attempts))
	}
	add("Work kept at", plain.of(crumb.ValueOf(d.WorkRef)))
	add("Usage", usage(d.Usage))
	if d.EstimatedMinutes != nil {
		add("Estimate", plain.of(Count(*d.EstimatedMinutes, "minute")))
	}
	add("Test spec", plain.of(crumb.ValueOf(d.TestSpec)))
	add("Feature spec", plain.of(crumb.ValueOf(d.FeatureSpec)))
	add("Acceptance doc", plain.of(crumb.ValueOf(d.AcceptanceDoc)))
	add("Planning", plain.of(crumb.ValueOf(d.PlanningContext)))
	add("Branch", plain.of(crumb.ValueOf(d.EpicBranch)))
	add("External", plain.of(crumb.ValueOf(d.ExternalRef)))
	addTime := func(label string, t *time.Time) {
		if t != nil {
			add(label, plain.of(p.when(*t)))
		}
	}
	addTime("Created", &d.CreatedAt)
	if !d.UpdatedAt.Equal(d.CreatedAt) {
		addTime("Updated", &d.UpdatedAt)
	}
	addTime("Closed", d.ClosedAt)
	addTime("Deferred until", d.DeferUntil)
	addTime("Due", d.DueAt)
	return rows
}

func (p *Printer) section(heading, text string) {
	if text != "" {
		p.heading(heading)
		p.prose("  ", text)
	}
}

// verbatim is section for a command or its output, where a line break would change the meaning.
func (p *Printer) verbatim(heading, text string) {
	if text != "" {
		p.heading(heading)
		for line := range strings.SplitSeq(codec.Printable(text), "\n") {
			p.line(span{text: "  " + line})
		}
	}
}

// Comments prints an issue's comments.
func (p *Printer) Comments(comments []crumb.Comment) {
	p.comments("", comments)
	if len(comments) == 0 {
		p.Note("No comments.")
	}
}

func (p *Printer) comments(indent string, comments []crumb.Comment) {
	for i, c := range comments {
		if i > 0 {
			p.line()
		}
		p.line(plain.of(indent), magenta.of(c.Author), dim.of("  "+p.when(c.CreatedAt)))
		p.prose(indent+"  ", c.Text)
	}
}
