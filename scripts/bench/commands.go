package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// command is one question or change, as each interface spells it.
type command struct {
	// name is the command line, less the args that depend on the project.
	name, args string
	// method is "" for what only cr does.
	method, params string
	check          check
	// bd is bd's command line, if it has one, and bdCheck stands in for check where bd's rules differ.
	bd      string
	bdCheck check
	// scratch stands for NEW in args and params.
	scratch *string
	// needs names a write that this one cannot do without.
	needs string
}

const (
	daemonStart = "daemon start"
	rewrite     = "show after a rewrite"
	weekReport  = "report --since 1w"
	byImpact    = "ready --sort impact --limit 10"
	// asText marks a command that is timed without --json.
	asText = " (text)"
)

func commandNames() []string {
	a := &answers{probe: &issue{}, root: &issue{}, held: &issue{}, next: "some", writes: []event.Time{}}
	return append(names(append(reads(a), writes(a)...), func(c command) string { return c.name }), daemonStart, rewrite)
}

func idParams(id string) string { return "{" + pair("id", id) + "}" }

func showCommand(a *answers) command {
	id := a.probe.ID
	return command{name: "show", args: id, method: "show", params: idParams(id), check: has(pair("id", id), pair("title", a.probe.title)), bd: "show " + id}
}

// reads lists the reads whose answers are known.
func reads(a *answers) []command {
	first := a.ready[:min(10, len(a.ready))]
	known := []command{
		showCommand(a),
		{name: "show" + asText, args: a.probe.ID, check: has(a.probe.ID)},
		{name: "ready --limit 10", method: "ready", params: `{"limit":10}`, check: inOrder(first), bd: "ready --limit 10",
			bdCheck: idsThat("a full page", func(got []string) bool { return len(got) >= len(first) })},
		{name: "ready", method: "ready", check: inOrder(a.ready), bd: "ready --limit 0", bdCheck: including(a.ready)},
		{name: "ready" + asText, check: lines(len(a.ready))},
		{name: "list --all", method: "list", params: `{"all":true}`, check: items(a.total), bd: "list --all --limit 0"},
		{name: "blocked", method: "blocked", check: items(a.blocked), bd: "blocked", bdCheck: items(a.selfBlocked)},
		{name: "stats", method: "stats", check: has(pair("total", a.total)+",", pair("ready", len(a.ready))+","), bd: "stats", bdCheck: has(pair("total_issues", a.total))},
	}
	if a.root == nil {
		return known
	}
	probe, root := a.probe.ID, a.root.ID
	neighbour := cmp.Or(a.probe.blocker, a.probe).ID
	if a.next != "" {
		heading := "# " + a.next + ": "
		known = append(known,
			command{name: "next", method: "next", check: has(pair("issue", a.next), heading)},
			command{name: "next" + asText, args: a.next, check: has(heading)})
	}
	if a.writes != nil {
		known = append(known, command{name: "log --since 1h", method: "log", params: `{"since":"1h"}`, check: a.checkLog})
	}
	return append(known, []command{
		{name: "stuck", method: "stuck", check: items(0)},
		{name: "phase last-verdict", args: probe, method: "phase.last_verdict", params: idParams(probe), check: has(pair("verdict", a.probe.verdict))},
		{name: "phase history", args: probe, method: "phase.history", params: idParams(probe), check: items(a.probe.phases)},
		{name: "comment list", args: probe, method: "comment.list", params: idParams(probe), check: items(a.probe.comments), bd: "comments " + probe},
		{name: "history", args: probe, method: "history", params: idParams(probe), check: has(pair("title", a.probe.title), pair("verdict", a.probe.verdict))},
		{name: "ready --epic", args: root, method: "ready", params: "{" + pair("epic", root) + "}", check: items(a.familyReady)},
		{name: "wait --ready", args: "--limit 1", method: "wait", params: `{"ready":true,"limit":1}`, check: inOrder(first[:min(1, len(first))])},
		{name: "list", method: "list", check: items(a.unfinished), bd: "list --limit 0"},
		{name: "list --status closed", args: "--limit 10", method: "list", params: `{"status":"closed","limit":10}`, check: items(min(10, a.total-a.unfinished)), bd: "list --status closed --limit 10"},
		{name: "list --all" + asText, check: lines(a.total)},
		{name: "search", args: rareWord, method: "search", params: "{" + pair("words", rareWord) + "}", check: items(a.rare), bd: "search " + rareWord},
		{name: "children", args: root, method: "children", params: idParams(root), check: items(a.root.children), bd: "list --all --limit 0 --parent " + root},
		{name: "tree", args: root, method: "tree", params: idParams(root), check: items(a.family)},
		{name: "progress", args: root, method: "progress", params: idParams(root), check: has(pair("children_closed", a.root.children-a.root.openChildren) + ",")},
		{name: "blockers", args: a.held.ID, method: "blockers", params: idParams(a.held.ID), check: a.checkBlockers},
		{name: "close-eligible", method: "close_eligible", check: items(a.closeEligible)},
		{name: "dep list", args: probe, method: "dep.list", params: idParams(probe), check: has(neighbour), bd: "dep list " + probe, bdCheck: including(blockerIDs(a.probe))},
		{name: "dep tree", args: probe, method: "dep.tree", params: idParams(probe), check: including(append(blockerIDs(a.probe), probe)), bd: "dep tree " + probe},
		{name: "graph" + asText, args: root, check: has(root)},
		{name: "prime", method: "prime", check: has(first[:min(1, len(first))]...)},
		{name: "audit", method: "audit", check: has(`"critical":0,`)},
		{name: "doctor", method: "doctor", check: has(`"critical":0,`)},
		{name: "export", method: "export", check: items(a.total)},
		{name: "workflow", method: "workflow", check: items(0)},
		{name: "memories", method: "memories", check: items(0)},
		{name: "page", args: "--limit 10", method: "page", params: `{"limit":10}`, check: has(`{` + pair("total", a.unfinished) + ",")},
		{name: "dep graph", args: root, method: "dep.graph", params: idParams(root), check: has(pair("id", root))},
	}...)
}

// surveys lists the reads that must look at much of a project, however little they return.
func surveys(a *answers) []command {
	return []command{
		{name: weekReport, method: "report", params: `{"since":"1w"}`, check: a.checkReport},
		{name: "totals --since 1w", method: "totals", params: `{"since":"1w"}`, check: a.checkTotals},
		{name: "lanes", method: "lanes", check: has(`"stage":"ready",` + pair("total", len(a.ready)) + "}")},
		{name: "timeline", method: "timeline", check: has(pair("filed", a.total) + "," + pair("closed", a.total-a.unfinished) + ",")},
		{name: "label list", method: "label.list", check: has(pair("label", "api") + "," + pair("count", a.labelled) + "}")},
		{name: "assignee list", method: "assignee.list", check: a.checkAssignees},
		{name: byImpact, method: "ready", params: `{"sort":"impact","limit":10}`, check: inOrder(a.byImpact[:min(10, len(a.byImpact))])},
	}
}

func blockerIDs(is *issue) []string {
	if is.blocker == nil {
		return nil
	}
	return []string{is.blocker.ID}
}

// writes lists the life of one new issue, and of a memory. Both end deleted, so that many rounds leave the project its size.
func writes(a *answers) []command {
	scratch, parent, probe := new(string), "", a.probe.ID
	if a.root != nil && a.root.kind == crumb.Epic {
		parent = a.root.ID
	}
	// named takes the id that later commands work on from the answer.
	named := func(piece string) check {
		return func(out []byte) error {
			var view struct {
				ID string `json:"id"`
			}
			err := codec.Unmarshal(bytes.Clone(out), &view)
			*scratch = view.ID
			return cmp.Or(err, has(piece)(out))
		}
	}
	const own, review = `{"id":"NEW"}`, `{"verdict":"approved","summary":"Fine"}`
	status := func(s crumb.Status) check { return has(pair("status", s)) }
	edge := `{"id":"NEW",` + pair("depends_on", probe) + "}"
	all := []command{
		{name: "create", args: "Scratch -p 4 --parent=" + parent, method: "create", params: fmt.Sprintf(`{"title":"Scratch","priority":4,"parent":%q}`, parent), check: named(`"title":"Scratch"`), bd: "create Scratch -p 4 --parent=" + parent},
		{name: "update", args: "NEW --title Renamed", method: "update", params: `{"id":"NEW","title":"Renamed"}`, check: has(`"title":"Renamed"`), bd: "update NEW --title Renamed"},
		{name: "label add", args: "NEW urgent", method: "label.add", params: `{"id":"NEW","label":"urgent"}`, check: has(`"urgent"`), bd: "label add NEW urgent"},
		{name: "undo", method: "undo", check: has(`{"field":"label","old":"urgent","new":""}`), needs: "label add"},
		{name: "claim", args: "NEW", method: "claim", params: own, check: status(crumb.InProgress), bd: "update NEW --claim"},
		// Half of such a lease has always gone, so that every heartbeat writes a renewal, which is its slower case.
		{name: "claim --resume", args: "NEW --lease 1us", method: "claim", params: `{"id":"NEW","resume":true,"lease":"1us"}`, check: has(`"expires_at":"`)},
		{name: "heartbeat", args: "NEW", method: "heartbeat", params: own, check: has(`"expires_at":"`), needs: "claim --resume"},
		{name: "claim --next", method: "claim", params: `{"next":true}`, check: has(pair("id", a.next), pair("status", crumb.InProgress)), needs: "release"},
		{name: "release", args: a.next, method: "release", params: idParams(a.next), check: status(crumb.Open), needs: "claim --next"},
		{name: "phase start", args: "NEW cook", method: "phase.start", params: `{"id":"NEW","phase":"cook"}`, check: has(`"status":"started"`)},
		{name: "phase fail", args: "NEW cook", method: "phase.fail", params: `{"id":"NEW","phase":"cook"}`, check: has(`"status":"failed"`)},
		{name: "phase complete", args: "NEW serve --payload " + review, method: "phase.complete", params: `{"id":"NEW","phase":"serve","payload":` + review + "}", check: has(`"verdict":"approved"`)},
		{name: "comment add", args: "NEW Seen", method: "comment.add", params: `{"id":"NEW","text":"Seen"}`, check: has(`"text":"Seen"`), bd: "comments add NEW Seen"},
		{name: "dep add", args: "NEW " + probe, method: "dep.add", params: edge, check: has(probe), bd: "dep add NEW " + probe, needs: "dep remove"},
		{name: "dep remove", args: "NEW " + probe, method: "dep.remove", params: edge, check: has(probe), bd: "dep remove NEW " + probe, needs: "dep add"},
		{name: "update --status blocked", args: "NEW", method: "update", params: `{"id":"NEW","status":"blocked"}`, check: has(`"why":"blocked"`), needs: "retry"},
		{name: "retry", args: "NEW", method: "retry", params: own, check: status(crumb.Open), needs: "update --status blocked"},
		{name: "close", args: "NEW", method: "close", params: own, check: status(crumb.Closed), bd: "close NEW"},
		{name: "reopen", args: "NEW", method: "reopen", params: own, check: status(crumb.Open), bd: "reopen NEW", needs: "close"},
		{name: "defer", args: "NEW +1d", method: "defer", params: `{"id":"NEW","when":"+1d"}`, check: has(`"defer_until":"`)},
		{name: "rename", args: "NEW NEW-r", method: "rename", params: `{"id":"NEW","new":"NEW-r"}`, check: named(`-r"`)},
		{name: "delete", args: "NEW", method: "delete", params: own, check: status(crumb.Tombstone), bd: "delete NEW --force", bdCheck: has(`"delete`)},
		{name: "remember", args: "Seen", method: "remember", params: `{"text":"Seen"}`, check: named(`"text":"Seen"`), needs: "forget"},
		{name: "forget", args: "NEW", method: "forget", params: own, check: has(`"text":"Seen"`), needs: "remember"},
	}
	for i := range all {
		all[i].scratch = scratch
	}
	return slices.DeleteFunc(all, func(c command) bool { return a.next == "" && (c.name == "claim --next" || c.name == "release") })
}

// chosenWrites returns the chosen writes that v has, with those that they need.
func (b *bench) chosenWrites(a *answers, v via) []command {
	all := writes(a)
	offered := map[string]bool{"": true}
	for _, c := range all {
		offered[c.name] = v.has(c)
	}
	all = slices.DeleteFunc(all, func(c command) bool { return !offered[c.name] || !offered[c.needs] })
	wanted := map[string]bool{}
	for _, c := range all {
		if b.commands.has(c.name) {
			wanted[c.name], wanted[c.needs], wanted["create"] = true, true, true
		}
	}
	return slices.DeleteFunc(all, func(c command) bool { return !wanted[c.name] })
}
