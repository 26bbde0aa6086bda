package event

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Head is all that is decoded from a line when it is loaded.
type Head struct {
	Line
	// Hash is that of the event id.
	Hash uint64
	// Issue is the issue that the line belongs to; for an edge, its source.
	Issue   Ref
	Time    Time
	Txn     string
	TxnSize int
	// Change is set for a mutation or an import, and Link for an edge.
	Change Change
	Link   Link
	// Actor and Terms are set for a line of issues.jsonl, and Usage for a phase record.
	Actor string
	Terms Terms
	Usage Usage
}

// Link is what an edge line says.
type Link struct {
	To      Ref
	Type    crumb.DepType
	Removed bool
	// AnyChild is the "any-children" gate of a waits-for edge.
	AnyChild bool
}

// Creates reports whether the line is enough for its issue to exist.
func (h *Head) Creates() bool {
	return h.Kind == Import || h.Kind == Mutation && h.Change.Set&FieldTitle != 0
}

// Decoder decodes heads without allocating. It is not for concurrent use.
type Decoder struct {
	issue issueWire
	edge  edgeWire
	phase phaseWire
	slots [3]string
}

// Decode fills h from a line of the given log. h shares memory with raw. An
// error reads on from "a line that".
func (d *Decoder) Decode(log Log, raw string, h *Head) error {
	envelope, err := d.decodeAs(log, raw, h)
	if err != nil && log != Deps {
		envelope, err = d.decodeAs(log, withoutTerms(raw), h)
	}
	h.Raw = raw
	if err != nil {
		return unlessForeign(h, envelope.EventType, err)
	}
	h.Order, err = parseTime("order", envelope.Order)
	if err != nil {
		return err
	}
	h.Order = cmp.Or(h.Order, h.defaultOrder())
	if h.ID == "" {
		h.ID = hashID(raw)
	}
	h.Hash, h.Txn, h.TxnSize = HashID(h.ID), envelope.Txn, envelope.TxnSize
	return nil
}

func (d *Decoder) decodeAs(log Log, raw string, h *Head) (*envelopeWire, error) {
	*h = Head{}
	h.Raw = raw
	switch log {
	case Deps:
		return &d.edge.envelopeWire, d.decodeEdge(h)
	case Phases:
		return &d.phase.envelopeWire, d.decodePhase(h)
	default:
		return &d.issue.envelopeWire, d.decodeIssue(h)
	}
}

// defaultOrder is the line's time. A script that stamps whole seconds wrote its
// line at some point in that second, so it goes after all that Crumbs wrote in
// it: else a change made straight after a create would sort before it, and be lost.
func (h *Head) defaultOrder() Time {
	const second = 1_000_000 * Microsecond
	if h.Issue.UID == "" && h.Time != 0 && h.Time%second == 0 {
		return h.Time + second - Microsecond
	}
	return h.Time
}

// unlessForeign forgives a line of an unknown event type any shape it likes.
func unlessForeign(h *Head, eventType string, err error) error {
	kind := issueKind(eventType)
	if _, broken := errors.AsType[*codec.SyntaxError](err); broken || kind != Unknown && kind <= Gate ||
		strings.EqualFold(eventType, Edge.String()) || strings.EqualFold(eventType, Phase.String()) {
		return err
	}
	*h = Head{Line: Line{Raw: h.Raw, ID: hashID(h.Raw)}}
	return nil
}

type envelopeWire struct {
	EventType string `json:"event_type"`
	Order     string `json:"order"`
	Txn       string `json:"txn"`
	TxnSize   int    `json:"txn_size"`
}

type edgeWire struct {
	EventID   string    `json:"event_id"`
	FromID    string    `json:"from_id"`
	FromUID   string    `json:"from_uid"`
	ToID      string    `json:"to_id"`
	ToUID     string    `json:"to_uid"`
	Type      string    `json:"type"`
	CreatedAt string    `json:"created_at"`
	Removed   bool      `json:"removed"`
	Metadata  codec.Raw `json:"metadata"`
	envelopeWire
}

func (d *Decoder) decodeEdge(h *Head) (err error) {
	w := &d.edge
	*w = edgeWire{}
	if err := codec.UnmarshalString(h.Raw, w); err != nil {
		return err
	}
	if w.FromID == "" || w.ToID == "" {
		return errors.New("lacks from_id or to_id")
	}
	h.Time, err = parseTime("created_at", w.CreatedAt)
	if err != nil {
		return err
	}
	if w.Removed && h.Time == 0 {
		return errors.New("removes an edge but has no created_at, so it has no place in the order")
	}
	h.Kind, h.ID, h.Issue = Edge, w.EventID, Ref{w.FromID, w.FromUID}
	h.Link = Link{To: Ref{w.ToID, w.ToUID}, Type: crumb.NormalDepType(w.Type), Removed: w.Removed}
	h.Link.AnyChild = h.Link.Type == crumb.WaitsFor && gateOf(w.Metadata) == "any-children"
	return nil
}

// gateOf reads the gate from an edge's metadata: an object or, as beads has it, a string that holds one.
func gateOf(metadata []byte) string {
	var quoted string
	if codec.Unmarshal(metadata, &quoted) == nil {
		metadata = []byte(quoted)
	}
	var fields struct {
		Gate string `json:"gate"`
	}
	_ = codec.Unmarshal(metadata, &fields) // metadata of any other shape names no gate
	return strings.ToLower(fields.Gate)
}

type phaseWire struct {
	ID        string `json:"id"`
	IssueID   string `json:"issue_id"`
	IssueUID  string `json:"issue_uid"`
	Phase     string `json:"phase"`
	Status    string `json:"status"`
	Attempt   int32  `json:"attempt"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Verdict string `json:"verdict"`
	} `json:"payload"`
	Claim        string  `json:"claim"`
	Review       *bool   `json:"review"`
	Voids        bool    `json:"voids"`
	PassedOver   bool    `json:"passed_over"`
	EarlierRound bool    `json:"earlier_round"`
	Cost         float64 `json:"cost_usd"`
	Tokens       float64 `json:"tokens"`
	envelopeWire
}

func (d *Decoder) decodePhase(h *Head) (err error) {
	w := &d.phase
	*w = phaseWire{}
	if err := codec.UnmarshalString(h.Raw, w); err != nil {
		return err
	}
	if w.IssueID == "" {
		return errors.New("lacks issue_id")
	}
	h.Time, err = parseTime("timestamp", w.Timestamp)
	if err != nil {
		return err
	}
	h.status, err = choose("status", cmp.Or(w.Status, string(crumb.Completed)), crumb.PhaseStatuses())
	if err = cmp.Or(w.decodeOutcome(h), err); err != nil {
		return err
	}
	if h.Time == 0 && w.Attempt <= 0 {
		return errors.New("has neither a timestamp nor an attempt, so it has no place in the order")
	}
	h.Kind, h.ID, h.Issue, h.Attempt = Phase, w.ID, Ref{w.IssueID, w.IssueUID}, max(w.Attempt, 0)
	return nil
}

// decodeOutcome reads the phase and what came of it. The verdict of serve, and
// of a phase that a project has named, is a review unless the line says otherwise.
func (w *phaseWire) decodeOutcome(h *Head) error {
	name := crumb.NormalPhase(w.Phase)
	if name == "" {
		return errors.New("lacks phase")
	}
	h.phase = uint8(slices.Index(crumb.Phases(), name)) // -1 is ownPhase
	h.review, h.voids, h.Usage = name == crumb.Serve || h.phase == ownPhase, w.Voids, NewUsage(w.Cost, w.Tokens)
	h.PassedOver, h.EarlierRound = w.PassedOver, w.EarlierRound
	if w.Review != nil {
		h.review = *w.Review
	}
	if w.Claim != "" {
		h.claim = hashToken(w.Claim)
	}
	if w.Payload.Verdict == "" {
		return nil
	}
	verdict, err := choose("verdict", w.Payload.Verdict, crumb.Verdicts())
	if err == nil {
		h.verdict = verdict + 1
	} else if name == crumb.Serve {
		return err
	}
	return nil
}

func choose[T ~string](key, value string, choices []T) (uint8, error) {
	i := slices.Index(choices, T(value))
	if i < 0 {
		i = slices.Index(choices, T(strings.ToLower(strings.TrimSpace(value))))
	}
	if i < 0 {
		return 0, fmt.Errorf("has a bad value: %w", crumb.OneOf(key, T(value), slices.Clone(choices)))
	}
	return uint8(i), nil
}

func parseTime(key, value string) (Time, error) {
	t, err := ParseTime(value)
	if err != nil {
		return 0, fmt.Errorf("has a bad %s: %w", key, err)
	}
	return t, nil
}

// Warm has the JSON library compile the decoders of lines, which it otherwise does at their first use.
func Warm() {
	for _, into := range []any{new(issueWire), new(phaseWire), new(edgeWire), new(Text), new(Body)} {
		_ = codec.UnmarshalString("{}", into)
	}
}
