package main

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const planner = "planner"

func beadsFile(dir string) string { return filepath.Join(dir, ".beads", "issues.jsonl") }

func logFiles(dir string) (paths []string) {
	for log := range event.LogCount {
		paths = append(paths, filepath.Join(dir, workspace.StoreName, log.File()))
	}
	return paths
}

// output writes stories as the three logs, or as one beads file.
type output struct {
	beads   bool
	files   []*os.File
	writers []*bufio.Writer
	serial  int
}

func newOutput(dir string, beads bool) (*output, error) {
	o, paths := &output{beads: beads}, logFiles(dir)
	if beads {
		paths = []string{beadsFile(dir)}
	}
	if err := os.MkdirAll(filepath.Dir(paths[0]), 0o777); err != nil {
		return nil, err
	}
	for _, path := range paths {
		// Never over a tracker that is already there.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, errors.Join(err, o.close())
		}
		o.files, o.writers = append(o.files, file), append(o.writers, bufio.NewWriterSize(file, 1<<20))
	}
	if beads {
		return o, nil
	}
	w := workspace.Workspace{Root: dir, Tree: dir}
	config := w.DefaultConfig()
	config.Prefix = prefix
	return o, w.Create(config)
}

// close syncs too, so that the first timed write does not pay for the whole file.
func (o *output) close() (err error) {
	for i, file := range o.files {
		err = errors.Join(err, o.writers[i].Flush(), file.Sync(), file.Close())
	}
	return err
}

func (o *output) write(stories []story) (err error) {
	if o.beads {
		for i := range stories {
			_, err = o.writers[0].Write(append(marshal(o.bead(&stories[i])), '\n'))
		}
		return err
	}
	var batch event.Batch
	newID := func() string {
		o.serial++
		return event.HashEventID(strconv.Itoa(o.serial))
	}
	add := func(e event.Event, at event.Time, envelope event.Envelope) {
		e.Sign(newID(), at, envelope)
		err = cmp.Or(err, batch.Add(e))
	}
	for _, s := range stories {
		envelope := event.Envelope{Actor: planner}
		if s.blocker != nil {
			envelope.Txn, envelope.TxnSize = newID(), 2
			add(event.NewEdgeEvent(s.Ref, s.blocker.Ref, crumb.Blocks), s.created.CreatedAt, envelope)
		}
		e := event.NewIssueEvent(event.Mutation, s.Ref)
		e.Fields = s.created
		add(e, s.created.CreatedAt, envelope)
	}
	for _, s := range stories {
		for _, st := range s.steps {
			add(st.event(s.Ref), st.at, event.Envelope{Actor: st.actor})
		}
	}
	for log, lines := range batch {
		_, failure := o.writers[log].Write(lines)
		err = cmp.Or(err, failure)
	}
	return err
}

func (st *step) event(ref event.Ref) event.Event {
	if st.phase != nil {
		return st.phase
	}
	kind := event.Mutation
	if st.comment != "" {
		kind = event.Comment
	}
	e := event.NewIssueEvent(kind, ref)
	e.Fields, e.Text = st.change, st.comment
	return e
}

// bead is a line of a beads file, with its keys in bd's order.
type bead struct {
	ID           string         `json:"id"`
	Title        string         `json:"title"`
	Description  string         `json:"description"`
	Acceptance   string         `json:"acceptance_criteria,omitempty"`
	Notes        string         `json:"notes,omitempty"`
	Status       crumb.Status   `json:"status"`
	Priority     crumb.Priority `json:"priority"`
	Type         crumb.Type     `json:"issue_type"`
	Assignee     string         `json:"assignee,omitempty"`
	CreatedAt    event.Time     `json:"created_at"`
	CreatedBy    string         `json:"created_by"`
	UpdatedAt    event.Time     `json:"updated_at"`
	ClosedAt     event.Time     `json:"closed_at,omitzero"`
	CloseReason  string         `json:"close_reason,omitempty"`
	Labels       []string       `json:"labels,omitempty"`
	Dependencies []beadEdge     `json:"dependencies,omitempty"`
	Comments     []beadComment  `json:"comments,omitempty"`
}

type beadEdge struct {
	From      string        `json:"issue_id"`
	To        string        `json:"depends_on_id"`
	Type      crumb.DepType `json:"type"`
	CreatedAt event.Time    `json:"created_at"`
	CreatedBy string        `json:"created_by"`
}

type beadComment struct {
	ID        int        `json:"id"`
	Issue     string     `json:"issue_id"`
	Author    string     `json:"author"`
	Text      string     `json:"text"`
	CreatedAt event.Time `json:"created_at"`
}

func (o *output) bead(s *story) *bead {
	f := &s.created
	b := &bead{
		ID: s.ID, Title: s.title, Description: f.Description.Value, Status: s.status, Priority: s.priority, Type: s.kind,
		Acceptance: strings.Join(append(f.AcceptanceCriteria.Value, f.Deliverables.Value...), "\n"),
		CreatedAt:  f.CreatedAt, CreatedBy: planner, UpdatedAt: f.CreatedAt, Labels: f.LabelsAdd,
	}
	if s.parent != nil {
		b.Dependencies = append(b.Dependencies, beadEdge{s.ID, s.parent.ID, crumb.ParentChild, f.CreatedAt, planner})
	}
	if s.blocker != nil {
		b.Dependencies = append(b.Dependencies, beadEdge{s.ID, s.blocker.ID, crumb.Blocks, f.CreatedAt, planner})
	}
	for _, st := range s.steps {
		b.UpdatedAt, b.Assignee, b.Notes = st.at, cmp.Or(st.change.Assignee.Value, b.Assignee), cmp.Or(st.change.Notes.Value, b.Notes)
		if st.change.Status == crumb.Closed {
			b.ClosedAt, b.CloseReason = st.at, st.change.CloseReason.Value
		}
		if text := st.comment + st.phaseText; text != "" {
			o.serial++
			b.Comments = append(b.Comments, beadComment{o.serial, s.ID, st.actor, text, st.at})
		}
	}
	return b
}

// marshal encodes a value of one of this program's own types, which cannot fail.
func marshal(v any) codec.Raw {
	data, err := codec.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
