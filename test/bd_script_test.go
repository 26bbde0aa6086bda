package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// bdStep is a command line of bd's, and what a comparison must know about it.
type bdStep struct {
	args  []string
	stdin string
	// several is set if it names more than one issue, of which bd would change some and the shim none.
	writes, several bool
	// tiesOn is the key that orders its answer, if bd leaves ties to chance.
	tiesOn string
}

// bdScript makes random command lines. A few of their values are wrong.
type bdScript struct {
	*rand.Rand
	ids []string
	// links has, for each id, the ids that it depends on, with | between them.
	links map[string]string
	made  int
}

func newBdScript(seed uint64) *bdScript { return &bdScript{Rand: rand.New(rand.NewPCG(seed, 0))} }

// The values of flags, with | between the choices.
const (
	bdTypes      = "task|task|bug|chore|feature|epic|feat|enhancement"
	bdStatuses   = "open|open|open|in_progress|in_progress|blocked|deferred|closed|hooked"
	bdPriorities = "0|1|2|3|4"
	bdLabels     = "ui|api|db|ui,api|db,ui|big one"
	bdNames      = "ann|bob|cy"
	bdTexts      = "Fix the login|LOGIN form|the cart|two\nlines|-q|--json|Crème <b>|"
	bdDates      = "+6m|+1y|+2w|3d|+6h|tomorrow|next monday|next saturday|2040-03-01|2040-03-01T09:00:00+02:00|2040-03-01 09:00:00"
	bdDepTypes   = "blocks|blocks|blocks|related|discovered-from|conditional-blocks|supersedes"
)

func (s *bdScript) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[s.IntN(len(all))]
}

func (s *bdScript) id() string { return s.ids[s.IntN(len(s.ids))] }

// partial is an id, or a part of one that may match several or none.
func (s *bdScript) partial() string {
	switch id := s.id(); s.IntN(12) {
	case 0, 1:
		return id[2:]
	case 2:
		return id[3:]
	case 3:
		return id[:4]
	case 4:
		return s.pick("t-none|a|" + id + "|" + id)
	default:
		return id
	}
}

// flags returns up to most of the flags given as NAME=CHOICES or NAME, in either of the ways to spell a value.
func (s *bdScript) flags(least, most int, all ...string) (args []string) {
	for _, i := range s.Perm(len(all))[:least+s.IntN(most-least+1)] {
		name, choices, valued := strings.Cut(all[i], "=")
		value := s.pick(choices)
		switch name = s.pick(name); {
		case !valued:
			args = append(args, name)
		case s.IntN(2) == 0 && (name[1] == '-' || value != ""):
			args = append(args, name+"="+value)
		default:
			args = append(args, name, value)
		}
	}
	return args
}

func (s *bdScript) newID() string {
	s.made++
	return fmt.Sprintf("t-%s%d%s", s.pick("a|b|k"), s.made, s.pick("x|y|z|z-mol-a"))
}

// project is a beads file with old issues and recent ones. A task under a task frees the hierarchy.
// Its ids have no dots, because bd cannot add a child beside one that was imported with a dotted id.
func (s *bdScript) project() string {
	var file strings.Builder
	for i, place := range []string{"t-e1", "t-c1 t-e1", "t-c2 t-e1", "t-c11 t-c1", "t-e2", "t-d1 t-e2", "t-p7", "t-p71 t-p7", "t-p77", "t-q8", "t-r9", "t-s0"} {
		id, parent, _ := strings.Cut(place, " ")
		issueType, edges := "task", ""
		if parent != "" {
			edges = fmt.Sprintf(`{"issue_id":%q,"depends_on_id":%q,"type":"parent-child"}`, id, parent)
		} else if id[2] == 'e' {
			issueType = "epic"
		}
		at := time.Now().Add(-time.Duration(7*(12-i)+3) * time.Hour).UTC().Format(time.RFC3339)
		fmt.Fprintf(&file, `{"id":%q,"title":"Issue %d","description":"See t-q8, t-r9.","status":"open","priority":%d,"issue_type":%q,"created_at":%q,"updated_at":%[5]q,"dependencies":[%s]}`+"\n",
			id, i, s.IntN(5), issueType, at, edges)
	}
	return file.String()
}

func (s *bdScript) next(issues map[string]bdIssue) bdStep {
	s.ids, s.links = slices.Sorted(maps.Keys(issues)), map[string]string{}
	for id, issue := range issues {
		s.links[id] = id
		for _, edge := range issue.Dependencies {
			s.links[id] += "|" + edge.To + "|" + edge.To
		}
	}
	if s.IntN(5) < 2 {
		return s.read()
	}
	step := s.write()
	step.writes = true
	return step
}

func bdLine(words string, more ...[]string) bdStep {
	return bdStep{args: slices.Concat(strings.Fields(words), slices.Concat(more...))}
}

func (s *bdScript) fields() []string {
	return []string{
		"-p|--priority=" + bdPriorities + "|P1|p3|high", "-t|--type=" + bdTypes, "-a|--assignee=" + bdNames + "|", "-d|--description|--body|-m=-|See " + s.id() + ".|" + bdTexts,
		"--design=" + bdTexts, "--notes=" + bdTexts, "--acceptance=" + bdTexts, "-e|--estimate=0|30|-1", "--defer=" + bdDates + "|", "--due=" + bdDates + "|-1d|-2m|yesterday|2020-01-02|",
	}
}

func (s *bdScript) write() (step bdStep) {
	targets := s.partial()
	several := s.IntN(6) == 0
	if several {
		order := s.Perm(len(s.ids))
		targets = s.ids[order[0]] + " " + s.ids[order[1]]
	}
	switch s.IntN(24) {
	case 0, 1, 2, 3:
		step = bdLine("create", []string{fmt.Sprint(s.pick("Login |cart |Crème "), s.Int())}, s.flags(1, 1, "--id="+s.newID(), "--parent="+s.id()),
			s.flags(0, 4, append(s.fields(), "-l|--labels="+bdLabels, "--deps="+s.id()+"|"+s.pick(bdDepTypes)+":"+s.id()+","+s.id(), "--waits-for="+s.id(), fmt.Sprint("--external-ref=gh-", s.Int()))...))
		several = false
	case 4, 5, 6, 7:
		step = bdLine("update "+targets, s.flags(1, 3, append(s.fields(), "--title=Renamed|Other", "--append-notes="+bdTexts+"More",
			"--add-label="+bdLabels, "--remove-label="+bdLabels, "--set-labels="+bdLabels)...))
	case 8, 9:
		step = bdLine("update "+targets, s.flags(1, 1, "-s|--status="+bdStatuses+"|done"))
	case 10:
		step = bdLine("update "+targets, s.flags(1, 1, "--claim", "--parent=|"+s.id()))
	case 11, 12, 13:
		step = bdLine("close "+targets, s.flags(0, 2, "-r|--reason|-m=Done|failed: no disk|", "--force|-f", "--suggest-next"))
	case 14:
		step = bdLine(s.pick("reopen|undefer") + " " + targets)
	case 15:
		step = bdLine("defer "+targets, s.flags(0, 1, "--until="+bdDates))
	case 16:
		step = bdLine("label "+s.pick("add|add|remove")+" "+targets, []string{s.pick(bdLabels)})
	case 17, 18, 19:
		step, several = bdLine("dep add "+s.partial()+" "+s.partial(), s.flags(0, 1, "-t|--type="+bdDepTypes+"|parent-child")), false
	case 20:
		id := s.id()
		step, several = bdLine("dep remove "+id+" "+s.pick(s.partial()+"|"+s.links[id])), false
	case 21:
		step, several = bdLine(s.pick("comments add|comment")+" "+s.partial(), []string{s.pick("Looked|two\nlines")}, s.flags(0, 1, "-a|--author="+bdNames)), false
	case 22:
		step = bdLine("delete "+targets, s.flags(0, 2, "--force|-f", "--cascade"))
	default:
		step, several = bdLine("epic close-eligible", s.flags(0, 1, "--dry-run")), false
	}
	step.several, step.stdin = several, "From stdin\n"
	return step
}

func (s *bdScript) read() bdStep {
	basics := []string{"-t|--type=" + bdTypes, "-a|--assignee=" + bdNames, "-l|--label=" + bdLabels, "--label-any=" + bdLabels}
	filters := append(slices.Clone(basics), "-s|--status=all|"+bdStatuses, "--no-assignee", "--no-labels", "--empty-description",
		"--priority-min="+bdPriorities, "--priority-max="+bdPriorities, "--desc-contains=login|SEE", "--notes-contains=cart|line",
		"--created-after|--created-before|--closed-after|--closed-before=2020-01-02|2040-03-01")
	priority, limit := "-p|--priority="+bdPriorities, "-n|--limit=0|1|3|100"
	switch s.IntN(16) {
	case 0, 1, 2:
		return bdLine("list", s.flags(0, 3, append(filters, priority, limit, "--all", "--ready", "--parent="+s.id(), "--id="+s.id()+","+s.id(),
			"--title|--title-contains=login|ISSUE 1", "--overdue", "--deferred", "--due-after|--defer-before=2030-01-01", "--sort=id|created", "-r")...), []string{"--tree=false"})
	case 3:
		key := s.pick("priority|status|title|assignee|issue_type")
		step := bdLine("list --all --sort "+strings.TrimPrefix(key, "issue_"), s.flags(0, 1, "--reverse"))
		step.tiesOn = key
		return step
	case 4, 5, 6:
		return bdLine("ready -n 0", s.flags(0, 2, append(basics, priority, "-u|--unassigned", "--parent="+s.id(), "-s|--sort=hybrid|priority|oldest")...))
	case 7:
		return bdLine("search "+s.pick("login|the login|login the|ISSUE|e1.|cart"), s.flags(0, 2, append(filters, limit)...))
	case 8:
		return bdLine("count", s.flags(0, 2, append(filters[1:], priority)...), s.flags(0, 1, "--by-status|--by-priority|--by-type|--by-assignee|--by-label"))
	case 9:
		step := bdLine("blocked", s.flags(0, 1, "--parent="+s.id()))
		step.tiesOn = "priority"
		return step
	case 10:
		return bdLine(s.pick("stats --no-activity|epic status|epic status --eligible-only|label list-all|children " + s.id()))
	case 11:
		step := bdLine("dep list "+s.partial(), s.flags(0, 2, "--direction=up|down", "-t="+bdDepTypes+"|parent-child"))
		step.tiesOn = "priority"
		return step
	case 12:
		return bdLine("dep tree "+s.partial(), s.flags(0, 2, "--direction=up|down", "-d=1|2"))
	case 13:
		return bdLine("comments " + s.partial())
	default:
		return bdLine("show " + s.partial())
	}
}
