package rpc

import (
	"reflect"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// The method table. A method's name is its command, with "." for the space and "_" for "-".
var (
	Ready         = encoded(Reads, "ready", "List the issues that can start now, most urgent first.", API.Ready)
	List          = encoded(Reads, "list", "List issues: the unfinished ones, unless told otherwise.", API.List)
	Show          = encoded(Reads, "show", "Show issues in full, with dependencies and comments.", API.Show)
	Blocked       = encoded(Reads, "blocked", "List the issues that are held up, and by what.", API.Blocked)
	Stuck         = encoded(Reads, "stuck", "List the issues that will not move without a person, and why.", API.Stuck)
	Next          = plain(Reads, "next", "Give the prompt for the phase that is due. It changes nothing.", API.Next)
	Workflow      = plain(Reads, "workflow", "Show the project's workflows, and check their templates.", API.Workflow)
	Transcript    = plain(Reads, "transcript", "Give what the agents of cr run said while they worked on an issue, on this clone.", API.Transcript)
	Children      = encoded(Reads, "children", "List an issue's direct children, closed ones too.", API.Children)
	Tree          = encoded(Reads, "tree", "Show the hierarchy under an issue, or of all open work.", API.Tree)
	Progress      = encoded(Reads, "progress", "Show how many of an issue's children are closed.", API.Progress)
	CloseEligible = encoded(Reads, "close_eligible", "List unfinished issues whose children are all finished.", API.CloseEligible)
	Search        = encoded(Reads, "search", "Find the issues that have all the words. It looks in every text and label, and lists unfinished issues first.", API.Search)
	Stats         = plain(Reads, "stats", "Count the issues by status and type.", API.Stats)
	DepList       = plain(Reads, "dep.list", "List what an issue depends on, and what depends on it.", API.DepList)
	DepTree       = encoded(Reads, "dep.tree", "Show all that an issue depends on, as a tree.", API.DepTree)
	CommentList   = plain(Reads, "comment.list", "List an issue's comments.", API.CommentList)
	History       = plain(Reads, "history", "List each event of an issue, with who and when.", API.History)
	Log           = plain(Reads, "log", "List what has happened, one write an entry, the latest first.", API.Log)
	Report        = plain(Reads, "report", "Sum up a day or a week. It gives what was closed, started, filed and reworked, what is stuck, and the time and cost by epic.", API.Report)
	Blockers      = plain(Reads, "blockers", "Find what holds up an issue or an epic. It gives the root causes and the longest chain.", API.Blockers)
	LabelList     = plain(Reads, "label.list", "List the labels, and how many issues have each.", API.LabelList)
	PhaseHistory  = plain(Reads, "phase.history", "List an issue's phase records.", API.PhaseHistory)
	LastVerdict   = plain(Reads, "phase.last_verdict", "Show the review that stands for an issue, if it has one.", API.LastVerdict)
	Graph         = plain(Reads, "graph", "Draw issues and their dependencies, as Mermaid or DOT.", API.Graph)
	Prime         = plain(Reads, "prime", "Brief an agent in under 2 KB. It lists what is stuck, work in progress, rework due, the top ready issues and the newest memories.", API.Prime)
	Memories      = plain(Reads, "memories", "List the notes for the whole project, newest first.", API.Memories)
	Where         = plain(Reads, "where", "Give the store's folder, for programs that append to it.", API.Where)
	Version       = plain(Reads, "version", "Give the version.", API.Version)
	Export        = encoded(Reads, "export", "Write out every issue as it stands, deleted ones too.", API.Export)
	Audit         = plain(Writes, "audit", "Check the plan for deadlocks, orphans and gaps.", API.Audit)
	Doctor        = plain(Writes, "doctor", "Check the store's files and set-up.", API.Doctor)

	Create        = encoded(Writes, "create", "Create an issue.", API.Create)
	Update        = encoded(Writes, "update", "Change fields of issues. An empty value clears a field.", API.Update)
	Close         = encoded(Writes, "close", "Close issues, and report what that frees. Their blockers, review, workflow and gate must be done with first.", API.Close)
	Reopen        = encoded(Writes, "reopen", "Open closed or deleted issues again, unassigned.", API.Reopen)
	Delete        = encoded(Writes, "delete", "Delete issues. Their history stays.", API.Delete)
	Undo          = plain(Writes, "undo", "Take back a write. It refuses to overwrite a later change.", API.Undo)
	Rename        = encoded(Writes, "rename", "Give an issue another id. That settles a collision, and the other issue gets the bare id back.", API.Rename)
	LabelAdd      = encoded(Writes, "label.add", "Add labels to issues.", API.LabelAdd)
	LabelRemove   = encoded(Writes, "label.remove", "Remove labels from issues.", API.LabelRemove)
	Defer         = encoded(Writes, "defer", "Keep issues from being ready until a date.", API.Defer)
	Erase         = plain(Writes, "erase", "Take a secret, or all of a deleted issue's text, out of the logs and their history.", API.Erase)
	Claim         = encoded(Writes, "claim", "Take a ready issue. Of racing claimers exactly one wins.", API.Claim)
	ReleaseAll    = encoded(Writes, "release", "Give up a claim, so that the issue is open again.", API.Release)
	Heartbeat     = encoded(Writes, "heartbeat", "Renew a claim's lease. Call it at least twice in the lease's length.", API.Heartbeat)
	Retry         = encoded(Writes, "retry", "Open stuck issues again, unassigned and with fresh counts.", API.Retry)
	DepAdd        = plain(Writes, "dep.add", "Make an issue depend on another.", API.DepAdd)
	DepRemove     = plain(Writes, "dep.remove", "Remove a dependency.", API.DepRemove)
	CommentAdd    = plain(Writes, "comment.add", "Comment on an issue.", API.CommentAdd)
	Remember      = plain(Writes, "remember", "Keep a note for the whole project, which prime and next show.", API.Remember)
	Forget        = plain(Writes, "forget", "Remove a note that remember kept.", API.Forget)
	PhaseStart    = plain(Writes, "phase.start", "Record the start of the next attempt at a phase.", API.PhaseStart)
	PhaseComplete = plain(Writes, "phase.complete", "Record that a phase completed.", API.PhaseComplete)
	PhaseFail     = plain(Writes, "phase.fail", "Record that a phase failed.", API.PhaseFail)

	Page         = encoded(Reads, "page", "Give one page of a list, a tree or a search, and the length of the whole.", API.Page)
	Lanes        = encoded(Reads, "lanes", "Count each epic's issues at each stage of the board.", API.Lanes)
	DepGraph     = plain(Reads, "dep.graph", "List the links among issues, and their longest chain.", API.DepGraph)
	Timeline     = plain(Reads, "timeline", "Show who held what and when. With --json, also burn-up, rework and cost over time.", API.Timeline)
	Totals       = plain(Reads, "totals", "Give the figures of report, without its lists.", API.Totals)
	AssigneeList = plain(Reads, "assignee.list", "List the names that issues are assigned to.", API.AssigneeList)

	Wait      = encoded(Waits, "wait", "Wait until work is ready, or an issue is finished.", API.Wait)
	Subscribe = plain(Streams, "subscribe", "Get a changed notification for every change, from any source.", API.Subscribe)
	Watch     = plain(Streams, "watch", "The same as subscribe, under the name of its command.", API.Subscribe)
)

// Release is ReleaseAll for a caller that names one issue.
var Release = Method[ReleaseParams, crumb.View](ReleaseAll)

// DaemonOps describes the methods that are about the daemon itself. They cannot be passed to a Caller.
func DaemonOps() []*Op {
	none, status := reflect.TypeFor[NoParams](), reflect.TypeFor[DaemonStatus]()
	return []*Op{
		{Name: StatusMethod, Summary: "Give the daemon's pid, socket, version and store.", Params: none, Result: status},
		{Name: StopMethod, Effect: Writes, Summary: "Stop the daemon, once the calls in progress have finished.", Params: none, Result: status},
		{Name: DiscoverMethod, Summary: "Describe every method, as an OpenRPC document.", Params: none, Result: reflect.TypeFor[map[string]any]()},
	}
}

// ops is filled as the table above is initialised, in its order.
var ops []*Op
