package crumb

import "time"

// Memory is a note for the whole project.
type Memory struct {
	// ID is the key that it was given, or else one that was made for it.
	ID   string `json:"id"`
	Text string `json:"text"`
	// Author and UpdatedAt are absent from one that was imported.
	Author    string    `json:"author,omitempty"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}
