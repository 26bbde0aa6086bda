package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func (p *Plan) fault(line int, format string, args ...any) {
	p.faults = append(p.faults, &yamldoc.Error{Line: line, Cause: fmt.Sprintf(format, args...)})
}

func (p *Plan) warning(line int, format string, args ...any) crumb.Warning {
	return crumb.Warning{Message: yamldoc.Place(p.path, line) + ": " + fmt.Sprintf(format, args...)}
}

func (p *Plan) warn(line int, format string, args ...any) {
	p.warnings = append(p.warnings, p.warning(line, format, args...))
}

// maxFaults is as many as anyone corrects in one sitting.
const maxFaults = 50

func (p *Plan) refusal() error {
	slices.SortStableFunc(p.faults, func(a, b *yamldoc.Error) int { return cmp.Compare(a.Line, b.Line) })
	var lines []string
	for _, fault := range p.faults[:min(len(p.faults), maxFaults)] {
		lines = append(lines, yamldoc.Describe(p.path, fault))
	}
	if len(p.faults) > maxFaults {
		lines = append(lines, fmt.Sprintf("and %d more", len(p.faults)-maxFaults))
	}
	return refusal(strings.Join(lines, "\n"))
}

func refusal(faults string) error {
	return crumb.Errorf(crumb.Invalid, "%s", faults).WithHint("nothing was imported; correct the plan and run the command again")
}
