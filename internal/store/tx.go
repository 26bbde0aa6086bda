package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// Tx collects the events of one write, which take effect together or not at all.
type Tx struct {
	*State
	// Actor signs every event.
	Actor string
	// Token is that of the claim that the writer says it has, if any.
	Token string
	// Call is the digest of the call, for the first event to carry.
	Call string
	// Undoes is the op that the write takes back, if any.
	Undoes string

	// firstID is the id from which those of all the write's events derive.
	firstID string
	entries []txEntry
}

type txEntry struct {
	event event.Event
	uid   string
}

// Add adds an event that belongs to the issue with the given uid, or to the memory with that id.
func (tx *Tx) Add(uid string, e event.Event) { tx.entries = append(tx.entries, txEntry{e, uid}) }

// Mutate adds a mutation of n, and returns its fields for the caller to set.
func (tx *Tx) Mutate(n *index.Node) *event.Fields {
	e := event.NewIssueEvent(event.Mutation, n.Ref())
	tx.Add(n.UID, e)
	return &e.Fields
}

// MarkForced notes, on the events so far of the issue with the given uid, that a check was overridden.
func (tx *Tx) MarkForced(uid string) {
	for _, entry := range tx.entries {
		if e, ok := entry.event.(*event.IssueEvent); ok && entry.uid == uid {
			e.Forced = true
		}
	}
}

// firstID derives the id of a write's first event from its request id, and does
// not give that away: the request id is the key of the call's digest.
func firstID(requestID string) string {
	sum := sha256.Sum256([]byte(requestID))
	return hex.EncodeToString(sum[:8])
}

// eventID derives the id of a write's i-th event, so that a retry can find them all.
func eventID(first string, i int) string {
	if i == 0 {
		return first
	}
	return event.HashEventID(first, strconv.Itoa(i))
}

// Time is the time that the write's events carry.
func (tx *Tx) Time() event.Time { return event.At(tx.Now.Truncate(time.Microsecond)) }

// Encode signs the events and returns their lines.
func (tx *Tx) Encode() (batch event.Batch, err error) {
	now := tx.Time()
	envelope := event.Envelope{Actor: tx.Actor, Call: tx.Call, Undoes: tx.Undoes}
	if len(tx.entries) > 1 {
		// Not the request id: a retry must not complete the half of a write that a crash left.
		envelope.Txn, envelope.TxnSize = event.RandomID(), len(tx.entries)
	}
	// Within the write, only lines of one log need an order among themselves.
	type place struct {
		uid string
		log event.Log
	}
	last := map[place]event.Time{}
	for i, entry := range tx.entries {
		at := place{entry.uid, entry.event.Log()}
		latest := last[at]
		if n := tx.ByUID(entry.uid); n != nil {
			latest = max(latest, n.LastOrder)
		} else if l := tx.Memory(entry.uid); l != nil {
			latest = max(latest, l.Order)
		}
		envelope.Order = 0
		if latest >= now {
			envelope.Order = latest + event.Microsecond
		}
		if at.log != event.Deps { // no two edges of one write are the same edge
			last[at] = cmp.Or(envelope.Order, now)
		}
		entry.event.Sign(eventID(tx.firstID, i), now, envelope)
		envelope.Call = ""
		if err := batch.Add(entry.event); err != nil {
			return batch, err
		}
	}
	return batch, nil
}

// Outcome is the state after a write.
type Outcome struct {
	*State
	// Delta is empty for a write that had already landed.
	index.Delta
	// Written are the write's lines, in the order in which they were added.
	Written []index.Written
	// DryRun means that none of it has happened.
	DryRun bool
}

// Issues returns the issues that the write added lines to, each once, in order.
func (o *Outcome) Issues() (issues []*index.Node) {
	seen := map[*index.Node]bool{}
	for _, w := range o.Written {
		if w.Issue != nil && !seen[w.Issue] {
			seen[w.Issue], issues = true, append(issues, w.Issue)
		}
	}
	return issues
}

// NewTx starts a write on state. With no request id it gets a random one.
func NewTx(state *State, actor, requestID string) *Tx {
	tx := &Tx{State: state, Actor: actor, firstID: event.RandomID()}
	if requestID == "" {
		return tx
	}
	// A store may hold writes whose first event has the request id itself.
	tx.firstID = requestID
	if !tx.HasLanded() {
		tx.firstID = firstID(requestID)
	}
	return tx
}

// HasLanded reports whether a write with this request id is in the logs.
func (tx *Tx) HasLanded() bool { return len(tx.landedIDs()) > 0 }

// Landed reports whether a write with this request id is in the logs, once any write in progress has ended.
func (s *Store) Landed(ctx context.Context, requestID string) (landed bool, err error) {
	err = s.withLock(ctx, func() error {
		return s.read(locked, func(state *State) error {
			landed = NewTx(state, "", requestID).HasLanded()
			return nil
		})
	})
	return landed, err
}

// Write appends the events that draft adds, and calls answer with the outcome.
// If a write with this request id has landed before, draft is not called, and
// answer gets the lines of that write.
func (s *Store) Write(ctx context.Context, actor, requestID string, draft func(*Tx) error, answer func(*Outcome) error) error {
	var tx *Tx
	return s.Append(ctx, func(state *State) (event.Batch, error) {
		tx = NewTx(state, actor, requestID)
		if tx.HasLanded() {
			// Its first writer may have died before the fsync.
			return event.Batch{{}, {}, {}}, nil
		}
		if err := draft(tx); err != nil {
			return event.Batch{}, err
		}
		return tx.Encode()
	}, func(state *State, delta index.Delta) error {
		tx.State = state
		written, err := tx.written()
		if err != nil {
			return err
		}
		return answer(&Outcome{State: state, Delta: delta, Written: written})
	})
}

// landedIDs returns the ids of the events in the index that came from this request.
func (tx *Tx) landedIDs() (ids []string) {
	for i := 0; ; i++ {
		id := eventID(tx.firstID, i)
		if !tx.HasEvent(id) {
			id = event.PhasePrefix + id
		}
		if !tx.HasEvent(id) {
			return ids
		}
		ids = append(ids, id)
	}
}

func (tx *Tx) written() ([]index.Written, error) {
	ids := tx.landedIDs()
	if len(tx.entries) == 0 {
		return tx.Landed(ids...), nil
	}
	written := make([]index.Written, len(tx.entries))
	for i, entry := range tx.entries {
		if i < len(ids) {
			written[i] = tx.WrittenTo(entry.uid, ids[i])
		}
		if written[i] == (index.Written{}) {
			return nil, errors.New("another program replaced the logs during the write, and it is not in them")
		}
	}
	return written, nil
}
