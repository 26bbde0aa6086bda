package beads

import (
	"bytes"
	"cmp"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Issue is an issue's own fields as bd writes them: what is unset is left out.
type Issue struct {
	ID                 string          `json:"id"`
	Title              string          `json:"title"`
	Description        string          `json:"description,omitempty"`
	Design             *string         `json:"design,omitempty"`
	AcceptanceCriteria string          `json:"acceptance_criteria,omitempty"`
	Notes              *string         `json:"notes,omitempty"`
	Status             crumb.Status    `json:"status"`
	Priority           *crumb.Priority `json:"priority,omitempty"`
	Type               crumb.Type      `json:"issue_type"`
	Assignee           *string         `json:"assignee,omitempty"`
	EstimatedMinutes   *int            `json:"estimated_minutes,omitempty"`
	CreatedAt          time.Time       `json:"created_at"`
	UpdatedAt          time.Time       `json:"updated_at"`
	ClosedAt           *time.Time      `json:"closed_at,omitempty"`
	CloseReason        *string         `json:"close_reason,omitempty"`
	DueAt              *time.Time      `json:"due_at,omitempty"`
	DeferUntil         *time.Time      `json:"defer_until,omitempty"`
	ExternalRef        *string         `json:"external_ref,omitempty"`
	Labels             []string        `json:"labels,omitempty"`
}

// IssueOf returns the fields of a view that beads has too.
func IssueOf(v *crumb.View) Issue {
	return Issue{
		ID: v.ID, Title: v.Title, Description: v.Description, Design: v.Design, AcceptanceCriteria: criteriaText(v.AcceptanceCriteria),
		Notes: v.Notes, Status: v.Status, Priority: new(v.Priority), Type: v.Type, Assignee: v.Assignee, EstimatedMinutes: v.EstimatedMinutes,
		CreatedAt: v.CreatedAt, UpdatedAt: v.UpdatedAt, ClosedAt: v.ClosedAt, CloseReason: v.CloseReason,
		DueAt: v.DueAt, DeferUntil: v.DeferUntil, ExternalRef: v.ExternalRef, Labels: v.Labels,
	}
}

// Comment is a comment as bd writes it, but for its number.
type Comment struct {
	IssueID string `json:"issue_id"`
	crumb.Comment
}

type exported struct {
	Issue
	Metadata     codec.Raw   `json:"metadata,omitempty"`
	Dependencies []codec.Raw `json:"dependencies,omitempty"`
	Comments     []codec.Raw `json:"comments,omitempty"`
	DeletedAt    *time.Time  `json:"deleted_at,omitempty"`
}

type exportedEdge struct {
	IssueID     string    `json:"issue_id"`
	DependsOnID string    `json:"depends_on_id"`
	Type        string    `json:"type"`
	CreatedAt   time.Time `json:"created_at"`
	CreatedBy   string    `json:"created_by,omitempty"`
	Metadata    codec.Raw `json:"metadata,omitempty"`
}

// origin is what an issue's last import says beyond the model.
type origin struct {
	Parent   string     `json:"parent"`
	ClosedAt *time.Time `json:"closed_at"`
	Extra    struct {
		Form     recordForm `json:"_beads"`
		Metadata codec.Raw  `json:"metadata"`
		Rest     codec.Rest `json:",embed"`
	} `json:"extra"`
}

func originOf(l *event.Line) (from origin) {
	_ = codec.UnmarshalKeeping([]byte(l.Raw), &from) // another program's extra is given back as far as it fits
	return from
}

// Export returns the issue as a line of a beads file, with all that it was imported with.
// phases returns its phase records, and is called only if it has any.
func Export(n *index.Node, v *crumb.View, phases func() []crumb.PhaseRecord) codec.Raw {
	var from origin
	lines, out := n.Lines(), exported{Issue: IssueOf(v)}
	if last := foreign.LastImport(lines); last != nil {
		from = originOf(last)
	}
	form := from.Extra.Form
	if form.NoPriority && v.Priority == crumb.DefaultPriority {
		out.Priority = nil
	}
	if v.Status == crumb.Tombstone {
		out.ClosedAt = from.ClosedAt
		if !bytes.Contains(from.Extra.Rest, []byte(`"deleted_at":`)) {
			out.DeletedAt = new(n.StatusSince().Std())
		}
	}
	carried := pack(n, v, lines, phases)
	carried.AsOf = cmp.Or(carried.AsOf, form.AsOf)
	carried.NoParent = v.Parent == nil && foreign.DottedParent(v.ID) != "" && (form.NoParent || from.Parent != "" || !(peer{}).Began(n))
	out.Title, out.Metadata = shortTitle(v.Title), carried.into(from.Extra.Metadata)

	if parent := n.ParentNode(); parent != nil {
		edge := edgeDetails{CreatedAt: n.CreatedAt}
		same := parent.Ref().ID == from.Parent
		if same && form.ParentEdge != nil {
			edge = *form.ParentEdge
		}
		// The longer id of a contested parent is not the one that a dotted id implies.
		if !same || !form.ImpliedParent || parent.Contested() {
			out.Dependencies = append(out.Dependencies, exportEdge(v.ID, parent.ID, crumb.ParentChild, edge))
		}
	}
	// Of two edges between the same issues bd keeps the first, which should be the one that blocks.
	edges := n.Edges()
	for _, waiting := range []bool{true, false} {
		for _, e := range edges {
			if e.Type.CanWait() == waiting {
				body := e.Line.Body()
				details := edgeDetails{event.At(body.At), body.Actor, body.Metadata, body.Extra}
				out.Dependencies = append(out.Dependencies, exportEdge(v.ID, e.To.ID, e.Type, details))
			}
		}
	}
	for _, l := range lines {
		if l.Kind == event.Comment {
			body := l.Body()
			out.Comments = append(out.Comments, encode(&Comment{v.ID, crumb.Comment{Author: body.Actor, Text: body.Text, CreatedAt: body.At}}, body.Extra))
		}
	}
	return encode(&out, from.Extra.Rest)
}

func exportEdge(from, to string, depType crumb.DepType, e edgeDetails) codec.Raw {
	var extra struct {
		Spelling string     `json:"_type"`
		Rest     codec.Rest `json:",embed"`
	}
	if len(e.Extra) > 0 {
		_ = codec.UnmarshalKeeping(e.Extra, &extra) // as in originOf
	}
	out := exportedEdge{from, to, cmp.Or(extra.Spelling, Spelling(depType)), e.CreatedAt.Std(), e.CreatedBy, e.Metadata}
	if len(e.Metadata) > 0 && e.Metadata[0] != '"' && string(e.Metadata) != "null" {
		out.Metadata = encode(string(e.Metadata), nil) // bd keeps an edge's JSON in a string
	}
	return encode(&out, extra.Rest)
}

// encode encodes a value that cannot fail to, with the keys of the object rest after its own.
func encode(v any, rest []byte) codec.Raw {
	data, _ := codec.Marshal(v)
	if len(rest) <= len("{}") || rest[0] != '{' {
		return data
	}
	return append(append(data[:len(data)-1], ','), rest[1:]...)
}
