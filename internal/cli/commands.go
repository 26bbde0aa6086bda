package cli

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type command = cmdline.Command[runner]

// row describes the command whose arguments parse into a T.
func row[T any, P interface {
	*T
	runner
}](name, summary, example string, aliases ...string) command {
	return command{Name: name, Aliases: aliases, Summary: summary, Example: example, New: func() runner { return P(new(T)) }}
}

func section(title string, rows ...command) []command {
	for i := range rows {
		rows[i].Section = title
	}
	return rows
}

// commands is the command table, in the order in which help lists it.
var commands = sync.OnceValue(func() cmdline.Table[runner] {
	return slices.Concat(
		section("Find work",
			row[readyCmd]("ready", rpc.Ready.Summary, "cr ready --epic shop-k3v9 --limit 5"),
			row[listCmd]("list", rpc.List.Summary, "cr list --status in_progress --label backend"),
			row[showCmd]("show", rpc.Show.Summary, "cr show shop-k3v9.1"),
			row[blockedCmd]("blocked", rpc.Blocked.Summary, "cr blocked"),
			row[searchCmd]("search", rpc.Search.Summary, "cr search login timeout"),
			row[primeCmd]("prime", rpc.Prime.Summary+" Outside a project it prints nothing.", "cr prime"),
			row[waitCmd]("wait", rpc.Wait.Summary, "cr wait --claimable --timeout 10m && cr claim --next"),
			row[watchCmd]("watch", "Print a line for every change, from any source.", "cr watch --json"),
		),
		section("Do work",
			row[claimCmd]("claim", rpc.Claim.Summary, "cr claim --next --epic shop-k3v9"),
			row[releaseCmd]("release", rpc.Release.Summary, "cr release shop-k3v9.1"),
			row[phaseStartCmd]("phase start", rpc.PhaseStart.Summary, "cr phase start shop-k3v9.1 cook"),
			row[phaseCompleteCmd]("phase complete", rpc.PhaseComplete.Summary, `cr phase complete shop-k3v9.1 serve --payload '{"verdict":"approved"}'`),
			row[phaseFailCmd]("phase fail", rpc.PhaseFail.Summary, "cr phase fail shop-k3v9.1 cook"),
			row[phaseHistoryCmd]("phase history", rpc.PhaseHistory.Summary, "cr phase history shop-k3v9.1"),
			row[lastVerdictCmd]("phase last-verdict", rpc.LastVerdict.Summary, "cr phase last-verdict shop-k3v9.1 --json"),
			row[commentAddCmd]("comment add", rpc.CommentAdd.Summary, `cr comment add shop-k3v9.1 "Empty input is the hard case."`, "comments add"),
			row[commentListCmd]("comment list", rpc.CommentList.Summary, "cr comment list shop-k3v9.1", "comments list", "comments show", "comments"),
			row[verifyCmd]("verify", "Run an issue's gate. It closes nothing and uses no attempt.", "cr verify shop-k3v9.1 --trust"),
			row[closeCmd]("close", rpc.Close.Summary, `cr close shop-k3v9.1 --reason "Shipped"`),
			row[reopenCmd]("reopen", rpc.Reopen.Summary, "cr reopen shop-k3v9.1"),
		),
		section("Plan",
			row[createCmd]("create", rpc.Create.Summary, `cr create "Check input" --parent shop-k3v9 -p 1 --verify "go test ./..."`),
			row[updateCmd]("update", rpc.Update.Summary, "cr update shop-k3v9.1 --priority 0 --add-label urgent"),
			row[deleteCmd]("delete", rpc.Delete.Summary, "cr delete shop-k3v9.4"),
			row[eraseCmd]("erase", rpc.Erase.Summary, "cr erase --text-file secret.txt\ncr erase shop-k3v9.4"),
			row[depAddCmd]("dep add", rpc.DepAdd.Summary, "cr dep add shop-k3v9.2 shop-k3v9.1"),
			row[depRemoveCmd]("dep remove", rpc.DepRemove.Summary, "cr dep remove shop-k3v9.2 shop-k3v9.1", "dep rm"),
			row[depListCmd]("dep list", rpc.DepList.Summary, "cr dep list shop-k3v9.2"),
			row[depTreeCmd]("dep tree", rpc.DepTree.Summary, "cr dep tree shop-k3v9.2"),
		),
		section("Survey",
			row[treeCmd]("tree", rpc.Tree.Summary, "cr tree shop-k3v9"),
			row[graphCmd]("graph", rpc.Graph.Summary, "cr graph shop-k3v9 --format dot | dot -Tsvg > plan.svg"),
			row[childrenCmd]("children", rpc.Children.Summary, "cr children shop-k3v9"),
			row[progressCmd]("progress", rpc.Progress.Summary, "cr progress shop-k3v9"),
			row[closeEligibleCmd]("close-eligible", rpc.CloseEligible.Summary, "cr close-eligible --type epic"),
			row[epicCloseEligibleCmd]("epic close-eligible", "Close the epics whose children are all finished. This is bd's command.", "cr epic close-eligible --dry-run"),
			row[historyCmd]("history", rpc.History.Summary, "cr history shop-k3v9.1"),
			row[statsCmd]("stats", rpc.Stats.Summary, "cr stats"),
			row[auditCmd]("audit", rpc.Audit.Summary, "cr audit full"),
		),
		section("Share",
			row[syncCmd]("sync", "Exchange events with the other clones, over the sync branch.", "cr sync\ncr sync --status"),
			row[whereCmd]("where", "Print the store's folder.", `echo "$record" >> "$(cr where)/phases.jsonl"`),
		),
		migrationCommands(),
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

// overview lists the commands whose names start with prefix.
func overview(prefix string) string {
	var text strings.Builder
	text.WriteString("Crumbs is a git-native issue tracker for coding-agent loops.\n\nUsage: cr [--json] [-C DIR] [--actor NAME] [--no-daemon] COMMAND\n")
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
