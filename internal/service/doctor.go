package service

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Doctor implements rpc.API. It has the checks that need only the store; cr
// adds those that need git or the daemon. It answers even if nothing else does.
func (s *Service) Doctor(ctx context.Context, p *rpc.DoctorParams) (crumb.Report, error) {
	var (
		fixed []string
		err   error
	)
	if p.Fix && s.store.Workspace().HasStore() {
		fixed, err = s.fix(ctx)
		if err != nil {
			return crumb.Report{}, err
		}
	}
	findings := s.checkLines()
	erased := true
	err = s.store.Read(func(state *store.State) error {
		findings, erased = append(findings, s.checkStore(state)...), state.HasErasures()
		return nil
	})
	if err != nil {
		failure := crumb.AsError(err)
		findings = append(findings, crumb.Problem{Check: "STORE", Severity: crumb.Critical, Message: failure.Message, Hint: failure.Hint})
	}
	var unscrubbed []event.Log
	if erased { // this reads all the logs again
		unscrubbed, _ = s.store.Unscrubbed() // a log that cannot be read is a finding already
	}
	for _, log := range unscrubbed {
		findings = append(findings, crumb.Problem{
			Check: "ERASED_TEXT", Severity: crumb.Warn,
			Message: workspace.LogName(log) + " has erased text again, as after a merge", Hint: "overwrite it with: cr doctor --fix",
		})
	}
	if drift, ok := s.drift(); ok {
		rpc.Warn(ctx, drift)
		findings = append(findings, crumb.Problem{Check: "BEADS_CHANGED", Severity: crumb.Warn, Message: drift.Message, Hint: drift.Hint})
	}
	return crumb.NewReport(findings, fixed), nil
}

func (s *Service) fix(ctx context.Context) (fixed []string, err error) {
	count, err := s.store.SetAside(ctx)
	if err != nil {
		return nil, err
	}
	if count > 0 {
		fixed = append(fixed, fmt.Sprintf("copied the damaged lines (%d) to %s/%s", count, workspace.StoreName, store.SideFile))
	}
	if logs, _ := s.store.Unscrubbed(); len(logs) > 0 {
		if err := s.store.Scrub(ctx); err != nil {
			return nil, err
		}
		fixed = append(fixed, "overwrote the erased text that was back in the logs")
	}
	config, configErr := s.store.Workspace().LoadConfig()
	if configErr == nil { // if not, that is the finding
		var files []string
		files, err = s.store.Workspace().AddRules(config.Storage)
		for _, file := range files {
			fixed = append(fixed, "added the missing rules to "+file)
		}
	}
	return fixed, err
}

func (s *Service) checkLines() (findings []crumb.Problem) {
	hint := "correct the line, or set it aside with: cr doctor --fix"
	if !s.store.Workspace().HasStore() {
		hint = "correct the line, or write the file again with: bd export -o .beads/issues.jsonl"
	}
	damage, _ := s.store.Damage() // Doctor reports the error
	report := func(message string) {
		findings = append(findings, crumb.Problem{Check: "DAMAGED_LINE", Severity: crumb.Warn, Message: message, Hint: hint})
	}
	const most = 10_000 // a file of junk must not cost many times its size to report
	for _, d := range damage[:min(len(damage), most)] {
		report(d.String())
	}
	if len(damage) > most {
		report(fmt.Sprintf("and %d more", len(damage)-most))
	}
	return findings
}

func (s *Service) checkStore(state *store.State) (findings []crumb.Problem) {
	if state.InPlace {
		return []crumb.Problem{{
			Check: "READ_ONLY", Severity: crumb.Info,
			Message: "the issues are read from .beads in place", Hint: "to change them with cr, run: cr import-beads",
		}}
	}
	for _, warning := range state.Config.Warnings() {
		findings = append(findings, crumb.Problem{Check: "CONFIG", Severity: crumb.Warn, Message: warning.Message, Hint: warning.Hint})
	}
	if _, err := s.readTemplates(state); err != nil {
		findings = append(findings, crumb.Problem{Check: "WORKFLOW", Severity: crumb.Critical, Message: err.Error(), Hint: crumb.AsError(err).Hint})
	}
	// Not a warning, and not for --fix: on an older branch the file would be in the way of the next checkout.
	ws := s.store.Workspace()
	if _, err := os.Stat(ws.ConfigPath()); err != nil && ws.HasSpare() && !ws.ConfigLeftOut() {
		findings = append(findings, crumb.Problem{
			Check: "CONFIG_MISSING", Severity: crumb.Info,
			Message: workspace.StoreName + "/config.yaml is missing, so the settings that this clone last saw are used",
			Hint:    "cr init writes it back; on a branch older than the tracker, leave it",
		})
	}
	if ws.Detoured(event.Issues) {
		findings = append(findings, crumb.Problem{
			Check: "LOGS_AWAY", Severity: crumb.Info,
			Message: fmt.Sprintf("the logs are not in %s, so their spares in %s are used", ws.Dir(), filepath.Dir(ws.Log(event.Issues))),
			Hint:    "if git stash --all took them, they come back when that stash is popped or dropped",
		})
	}
	for _, line := range state.Unfinished() {
		findings = append(findings, crumb.Problem{
			Check: "UNFINISHED_WRITE", Severity: crumb.Info,
			Message: fmt.Sprintf("%s/%s:%d: this line has no effect, because the other lines of its write are missing",
				workspace.StoreName, line.Kind.Log().File(), line.Number),
		})
	}
	for _, rules := range ws.MissingRules(state.Config.Storage) {
		findings = append(findings, crumb.Problem{
			Check: "IGNORE_RULES", Severity: crumb.Warn,
			Message: fmt.Sprintf("%s lacks %s", rules.File, strings.Join(rules.Lines, ", ")), Hint: "add them with: cr doctor --fix",
		})
	}
	return findings
}
