package event

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// memoryPrefix starts the id of every memory.
const memoryPrefix = "mem-"

// MemoryEvent is a line of issues.jsonl that sets a memory or removes it. Its ID is the memory's, and no issue's.
// One with Extra and no Text carries a record of another tracker that is neither an issue nor a memory.
type MemoryEvent struct {
	IssueEvent
	// Key is the name that someone chose. It is kept out of the id, where no erasure would reach it.
	Key     string `json:"key,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// NewMemoryEvent starts a line about the memory with the given key or id.
func NewMemoryEvent(name string) *MemoryEvent {
	e := &MemoryEvent{IssueEvent: *NewIssueEvent(Memory, Ref{ID: MemoryID(name)})}
	if name != e.ID {
		e.Key = name
	}
	return e
}

// MemoryID is the id of the memory with the given key or id.
func MemoryID(name string) string {
	if digits, ok := strings.CutPrefix(name, memoryPrefix); ok && len(digits) >= 6 && strings.Trim(digits, "0123456789abcdef") == "" {
		return name
	}
	return memoryPrefix + HashUID("memory", name)
}

// RandomMemoryID returns the id for a memory that has no key.
func RandomMemoryID() string { return memoryPrefix + RandomID()[:8] }

// MemoryBody is what a memory line says.
type MemoryBody struct {
	ID      string    `json:"id"`
	Key     string    `json:"key"`
	Text    string    `json:"text"`
	Removed bool      `json:"removed"`
	Extra   codec.Raw `json:"extra"`
}

// Memory decodes a memory line.
func (l *Line) Memory() (m MemoryBody) {
	decodeBody(l.Raw, &m)
	return m
}

// Name is what users call the memory: its key, unless it has none or that no longer leads to it.
func (m *MemoryBody) Name() string {
	if m.Key != "" && MemoryID(m.Key) == m.ID {
		return m.Key
	}
	return m.ID
}

// Shown reports whether the line leaves a note for people and agents to see.
func (m *MemoryBody) Shown() bool { return !m.Removed && m.Text != "" }
