package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type command = cmdline.Command[action]

// row describes the command whose arguments parse into a T.
func row[T any, P interface {
	*T
	action
}](name, summary, example string, aliases ...string) command {
	return command{Name: name, Aliases: aliases, Summary: summary, Example: example, New: func() action { return P(new(T)) }}
}

type printer = render.Printer

// method describes a command that only calls m and draws its result. fields gives those that draw needs, or is nil for all.
func method[P, R any](name string, m rpc.Method[P, R], example string, fields func(*printer) crumb.List, draw func(*printer, R), aliases ...string) command {
	return command{Name: name, Aliases: aliases, Summary: m.Summary, Example: example, New: func() action { return &methodCmd[P, R]{method: m, fields: fields, draw: draw} }}
}

type methodCmd[P, R any] struct {
	Params P `embed:""`
	method rpc.Method[P, R]
	fields func(*printer) crumb.List
	draw   func(*printer, R)
}

func (c *methodCmd[P, R]) run(ctx context.Context, a *app) error {
	var fields crumb.List
	if c.fields != nil {
		fields = c.fields(a.out)
	}
	return call(ctx, a, c.method, &c.Params, fields, func(result R) { c.draw(a.out, result) })
}

func section(title string, rows ...command) []command {
	for i := range rows {
		rows[i].Section = title
	}
	return rows
}

// commands is the command table, in the order in which help lists it.
var commands = sync.OnceValue(func() cmdline.Table[action] {
	return slices.Concat(
		section("Find work",
			listing("ready", rpc.Ready, "cr ready --epic shop-k3v9 --limit 5", listOf("ready issue")),
			listing("list", rpc.List, "cr list --status in_progress --label backend", listOf("issue")),
			row[showCmd]("show", rpc.Show.Summary, "cr show shop-k3v9.1"),
			listing("blocked", rpc.Blocked, "cr blocked", (*printer).Blocked, "blocked_by"),
			listing("stuck", rpc.Stuck, "cr stuck --epic shop-k3v9", (*printer).Stuck),
			row[searchCmd]("search", rpc.Search.Summary, "cr search login timeout"),
			row[primeCmd]("prime", rpc.Prime.Summary+" Outside a project it prints nothing.", "cr prime"),
			row[waitCmd]("wait", rpc.Wait.Summary, "cr wait --claimable --timeout 10m && cr claim --next"),
			row[watchCmd]("watch", "Print a line for every change, from any source.", "cr watch --json"),
		),
		section("Do work",
			row[claimCmd]("claim", rpc.Claim.Summary, "cr claim --next --epic shop-k3v9 --lease 10m"),
			method("next", rpc.Next, "cr next shop-k3v9.1 | my-agent", nil, func(p *printer, next rpc.NextResult) { p.Text(next.Prompt) }),
			method("heartbeat", rpc.Heartbeat, `cr heartbeat shop-k3v9.1 --claim "$token"`, (*printer).ListFields, func(p *printer, v crumb.View) { p.Claimed("Renewed", v) }),
			method("release", rpc.ReleaseAll, `cr release shop-k3v9.1 --failed --reason "The agent crashed"`, (*printer).ListFields, (*printer).Released),
			phase("phase start", rpc.PhaseStart, "cr phase start shop-k3v9.1 cook"),
			phase("phase complete", rpc.PhaseComplete, `cr phase complete shop-k3v9.1 serve --payload '{"verdict":"approved"}'`),
			phase("phase fail", rpc.PhaseFail, `cr phase fail shop-k3v9.1 cook --reason "The API is down"`),
			method("phase history", rpc.PhaseHistory, "cr phase history shop-k3v9.1", nil, (*printer).PhaseRecords),
			method("phase last-verdict", rpc.LastVerdict, "cr phase last-verdict shop-k3v9.1 --json", nil, (*printer).LastVerdict),
			row[commentAddCmd]("comment add", rpc.CommentAdd.Summary, `cr comment add shop-k3v9.1 "Empty input is the hard case."`, "comments add", "comment"),
			method("comment list", rpc.CommentList, "cr comment list shop-k3v9.1", nil, (*printer).Comments, "comments list", "comments show", "comments"),
			row[verifyCmd]("verify", "Run an issue's gate. It closes nothing and uses no attempt.", "cr verify shop-k3v9.1 --trust"),
			row[closeCmd]("close", rpc.Close.Summary, `cr close shop-k3v9.1 --reason "Shipped"`),
			method("reopen", rpc.Reopen, "cr reopen shop-k3v9.1", (*printer).ListFields, func(p *printer, all rpc.OneOrMany[crumb.View]) { p.Changed("Reopened", all...) }),
			method("retry", rpc.Retry, `cr retry shop-k3v9.1 --note "The test needs DATABASE_URL"`, (*printer).ListFields, func(p *printer, all rpc.OneOrMany[crumb.View]) { p.Changed("Opened again", all...) }),
		),
		section("Run agents",
			row[runCmd]("run", "Turn ready issues into commits on a branch, with any agent.", `cr run --workers 4 --epic shop-cart --check "make test" --review -- codex exec --json -s workspace-write -`),
			row[transcriptCmd]("transcript", rpc.Transcript.Summary, "cr transcript shop-k3v9.1 --follow"),
		),
		section("Plan",
			row[createCmd]("create", rpc.Create.Summary, `cr create "Check input" --parent shop-k3v9 -p 1 --verify "go test ./..."`),
			row[updateCmd]("update", rpc.Update.Summary, "cr update shop-k3v9.1 --priority 0 --add-label urgent"),
			row[editCmd]("edit", "Change an issue's fields and description in $EDITOR. What others change meanwhile is kept.", "cr edit shop-k3v9.1"),
			label("label add", rpc.LabelAdd, "cr label add shop-k3v9.1 shop-k3v9.2 backend,urgent"),
			label("label remove", rpc.LabelRemove, "cr label remove shop-k3v9.1 urgent", "label rm"),
			method("label list", rpc.LabelList, "cr label list", nil, (*printer).Labels),
			row[deferCmd]("defer", rpc.Defer.Summary, "cr defer shop-k3v9.1 monday"),
			method("rename", rpc.Rename, "cr rename shop-k3v9.3-5d2e shop-k3v9.4", (*printer).ListFields, func(p *printer, v crumb.View) { p.Changed("Renamed", v) }),
			row[deleteCmd]("delete", rpc.Delete.Summary, "cr delete shop-k3v9.4"),
			row[eraseCmd]("erase", rpc.Erase.Summary, "cr erase --text-file secret.txt\ncr erase shop-k3v9.4"),
			method("dep add", rpc.DepAdd, "cr dep add shop-k3v9.2 shop-k3v9.1", nil, func(p *printer, d crumb.Dependency) { p.Edges("Added", d) }),
			method("dep remove", rpc.DepRemove, "cr dep remove shop-k3v9.2 shop-k3v9.1", nil, func(p *printer, all []crumb.Dependency) { p.Edges("Removed", all...) }, "dep rm"),
			method("dep list", rpc.DepList, "cr dep list shop-k3v9.2", nil, (*printer).Dependencies),
			method("dep tree", rpc.DepTree, "cr dep tree shop-k3v9.2", (*printer).TreeFields, (*printer).Tree),
		),
		section("Remember",
			row[rememberCmd]("remember", rpc.Remember.Summary, `cr remember "The tests need DATABASE_URL"`),
			method("memories", rpc.Memories, "cr memories", nil, (*printer).Memories),
			method("forget", rpc.Forget, "cr forget mem-5d2e77aa", nil, func(p *printer, m crumb.Memory) { p.Done("Forgot", m.ID) }),
		),
		section("Look back",
			method("log", rpc.Log, "cr log --since yesterday\ncr log shop-k3v9 --by @me", nil, (*printer).Log),
			method("report", rpc.Report, "cr report --since 1w --format md", nil, (*printer).Recap),
			method("history", rpc.History, "cr history shop-k3v9.1 --diff", nil, (*printer).History),
			method("undo", rpc.Undo, "cr undo --dry-run", nil, (*printer).Undone),
		),
		section("Survey",
			method("blockers", rpc.Blockers, "cr blockers shop-k3v9", nil, (*printer).Holdups),
			method("tree", rpc.Tree, "cr tree shop-k3v9", (*printer).TreeFields, (*printer).Tree),
			method("graph", rpc.Graph, "cr graph shop-k3v9 --format dot | dot -Tsvg > plan.svg", nil, func(p *printer, d rpc.Diagram) { p.Text(d.Text) }),
			listing("children", rpc.Children, "cr children shop-k3v9", listOf("child issue")),
			method("progress", rpc.Progress, "cr progress shop-k3v9", nil, (*printer).Progress),
			listing("close-eligible", rpc.CloseEligible, "cr close-eligible --type epic", listOf("close-eligible issue")),
			row[epicCloseEligibleCmd]("epic close-eligible", "Close the epics whose children are all finished. This is bd's command.", "cr epic close-eligible --dry-run"),
			method("stats", rpc.Stats, "cr stats", nil, (*printer).Stats),
			method("workflow", rpc.Workflow, "cr workflow", nil, (*printer).Workflows),
			row[auditCmd]("audit", rpc.Audit.Summary, "cr audit full"),
		),
		section("The board, and its views as text",
			row[boardCmd]("board", "Show the project live in a browser, and steer it there.", "cr board\ncr board --read-only --no-open --json"),
			method("page", rpc.Page, "cr page --stage in_review --offset 100 --limit 50", (*printer).PageFields, (*printer).Page),
			method("lanes", rpc.Lanes, "cr lanes --label backend", (*printer).PageFields, (*printer).Lanes),
			method("dep graph", rpc.DepGraph, "cr dep graph shop-k3v9 --json", nil, (*printer).DepGraph),
			method("timeline", rpc.Timeline, "cr timeline --last 1d", nil, (*printer).Timeline),
			method("totals", rpc.Totals, "cr totals --since monday", nil, (*printer).Totals),
			method("assignee list", rpc.AssigneeList, "cr assignee list", nil, (*printer).Assignees),
		),
		section("Share",
			row[syncCmd]("sync", "Exchange events with the other clones, over the sync branch.", "cr sync\ncr sync --status"),
			row[whereCmd]("where", "Print the store's folder.", `echo "$record" >> "$(cr where)/phases.jsonl"`),
		),
		section("Move in and out",
			row[importBeadsCmd]("import-beads", "Copy in the issues of a beads project, or what has changed in them.", "cr import-beads --dry-run"),
			row[importBeansCmd]("import-beans", "Bring in a beans project, or what changed in it.", "cr import-beans --dry-run\ncr import-beans ../other/.beans"),
			row[importPlanCmd]("import-plan", "Make epics, features and tasks from a Line Cook menu plan.", "cr import-plan docs/planning/menu-plan.yaml"),
			row[exportCmd]("export", rpc.Export.Summary, "cr export --format beads -o .beads/issues.jsonl"),
			row[bdCmd]("bd", "Run a bd command on Crumbs, with bd's defaults and JSON. The bd shim calls this.", "cr bd -- ready --json"),
		),
		section("Set up",
			row[initCmd]("init", "Start a tracker here. It is safe to repeat.", "cr init --prefix shop"),
			row[doctorCmd]("doctor", rpc.Doctor.Summary, "cr doctor --fix"),
			row[daemonStartCmd]("daemon start", "Start the daemon in the background.", "cr daemon start"),
			row[daemonStopCmd]("daemon stop", "Stop the daemon.", "cr daemon stop"),
			row[daemonStatusCmd]("daemon status", "Say whether the daemon runs, and on which socket.", "cr daemon status --json"),
			row[completionCmd]("completion", "Print a shell's completion script. It completes issue ids too.", "source <(cr completion bash)"),
			row[versionCmd]("version", "Print the version.", "cr --version"),
		),
	)
})

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(sentence, ".")
}

// usage lists the commands whose names start with prefix.
func usage(prefix string) string {
	var text strings.Builder
	text.WriteString("Crumbs is a git-native issue tracker for coding-agent loops.\n\nUsage: cr [--json] [-C DIR] [--actor NAME] [--claim TOKEN] [--no-daemon] COMMAND\n")
	heading := ""
	for _, c := range commands() {
		if !strings.HasPrefix(c.Name, prefix) {
			continue
		}
		if c.Section != heading {
			heading = c.Section
			fmt.Fprintf(&text, "\n%s\n", heading)
		}
		text.WriteString(render.Hang(fmt.Sprintf("  %-20s ", c.Name), firstSentence(c.Summary)))
	}
	return text.String() + "\nFor a command's flags and an example: cr COMMAND --help\n"
}
