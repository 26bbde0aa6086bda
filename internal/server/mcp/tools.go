package mcp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crumbs-tracker/crumbs/internal/server/schema"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const instructions = `Crumbs is this project's issue tracker. Call prime to see where the work stands. ` +
	`Then: claim with next, read the task with next, do the work, record it with phase_complete, and close once no phase is due. ` +
	`Pass the claim's token as claim in each write to that issue, and release it if you cannot finish. ` +
	`File what you find on the way with create. Results leave out empty fields.`

const (
	// listLimit is how many issues a list has unless the caller says otherwise.
	listLimit = 20

	// The params that the tools offer. A param that a method gains reaches a model
	// only once it is named here.
	criteria = "type priority label no_label assignee unassigned parent epic "
	filter   = criteria + "limit fields "
	lookups  = "any_label no_type updated_since closed_since idle overdue external_ref "
	content  = "description priority status parent depends_on assignee user_story acceptance_criteria deliverables design notes " +
		"test_spec feature_spec acceptance_doc planning_context epic_branch external_ref defer_until due_at estimated_minutes fields "
	// No tool offers these, but a model that tries one should hear from the service why it may not.
	gateParams = "verify attempts max_attempts outcomes"

	// The fields of an issue in a list, and in the answer to a write.
	brief = "id,title,issue_type,status,priority,parent,assignee,blocked_by,last_verdict,stuck"
	// What someone who is about to do the work needs.
	working = brief + ",description,user_story,acceptance_criteria,deliverables,design,notes,test_spec,feature_spec,planning_context," +
		"labels,verify,attempts,max_attempts,verdict_summary,claim,workflow"
)

// tool offers a row of the method table.
type tool struct {
	op *rpc.Op
	// params has a * after each that the tool requires and the method does not.
	params string
	// fields are those of each issue in the result, unless the caller names others.
	fields string
	advice string
}

func tools() []tool {
	return []tool{
		{rpc.Prime.Op, "", "", "Call it at the start of a session."},
		{rpc.Ready.Op, filter + "include_epics sort", brief, "To start on one, claim it."},
		{rpc.List.Op, filter + lookups + "status all sort reverse", brief, "With parent it lists children."},
		{rpc.Stuck.Op, filter, brief, "Tell the user of these; you cannot free them."},
		{rpc.Search.Op, filter + "words status", brief, "Search before you create, to avoid a duplicate."},
		{rpc.Show.Op, "id ids fields", "", "not_ready says why an open issue cannot start, and last_gate has the output of a failed gate."},
		{rpc.Blockers.Op, "id", "", "Call it when nothing is ready."},
		{rpc.Claim.Op, criteria + "id next stale lease resume fields", working, "Give id, or next with any filters. Then call next with its id."},
		{rpc.Next.Op, criteria + "id", "", "It has the review to answer and the last failure, if any."},
		{rpc.Heartbeat.Op, "id claim", "id,claim", "Only a claim with a lease needs it."},
		{rpc.Release.Op, "id failed reason claim", brief, "Set failed if you tried and could not do it."},
		{rpc.PhaseStart.Op, "id phase claim", "", "It lets the next agent know if you are cut off."},
		{rpc.PhaseComplete.Op, "id phase payload cost tokens claim", "", "With no workflow, cook is the work, serve its review and tidy its commit."},
		{rpc.PhaseFail.Op, "id phase reason cost tokens claim", "", "Under a workflow it uses up an attempt."},
		{rpc.LastVerdict.Op, "id", "", "Its issues are what rework must fix."},
		{rpc.CommentAdd.Op, "id text claim", "", "Leave what the next agent should know."},
		{rpc.Close.Op, "id ids reason with_children claim fields", brief, "This runs the gate's command, and a failure uses up an attempt."},
		{rpc.Create.Op, content + "title* id type label deps", brief, "Epics hold features, and both hold tasks, bugs and chores."},
		{rpc.Update.Op, content + "title id ids type append_notes add_label remove_label if_status claim", brief, "To give up a claim, use release."},
		{rpc.DepAdd.Op, "id* depends_on type claim", "", "With the default type, id is not ready until depends_on is finished."},
		{rpc.DepRemove.Op, "id* depends_on type claim", "", "Without a type, it removes every kind between the two."},
		{rpc.Remember.Op, "text key", "", "Use it for what holds beyond one issue."},
	}
}

// name avoids the dot, which some models' APIs refuse in a tool's name.
func (t tool) name() string { return strings.ReplaceAll(t.op.Name, ".", "_") }

// input is the schema of the params that the tool offers.
func (t tool) input() *jsonschema.Schema {
	input := schema.Params(t.op.Params)
	all, offered := input.Properties, strings.Fields(t.params)
	// Some models' APIs refuse an object whose schema has no properties key.
	input.Properties = map[string]*jsonschema.Schema{}
	for _, name := range offered {
		name, required := strings.CutSuffix(name, "*")
		input.Properties[name] = all[name]
		if required {
			input.Required = append(input.Required, name)
		}
	}
	input.PropertyOrder = slices.DeleteFunc(input.PropertyOrder, func(name string) bool { return input.Properties[name] == nil })
	// One value is enough for a model, and a client that checks the schema would refuse one where it has a list.
	for name, description := range map[string]string{"priority": "Keep issues of this priority.", "assignee": "Keep issues assigned to this name; @me is you."} {
		if param := input.Properties[name]; param != nil && param.Items != nil {
			input.Properties[name] = param.Items
			param.Items.Description = description
		}
	}
	if limit := input.Properties["limit"]; limit != nil {
		limit.Default = []byte(strconv.Itoa(listLimit))
	}
	return input
}

func (t tool) describe(input *jsonschema.Schema) *sdk.Tool {
	return &sdk.Tool{
		Name: t.name(), Description: t.op.Summary + " " + t.advice, InputSchema: input,
		// No write loses anything: the logs keep every earlier value. A gate may do what it likes.
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.op.Effect == rpc.Reads, DestructiveHint: new(t.op == rpc.Close.Op), OpenWorldHint: new(false)},
	}
}
