package crumb

// Holdups is the result of blockers.
type Holdups struct {
	Issue Brief `json:"issue"`
	// Remaining counts the issues that must be finished before it can be.
	Remaining int `json:"remaining"`
	// Roots hold something up and wait for no other issue. Those that free the most come first.
	Roots []Root `json:"roots"`
	// Chain is the longest run of issues that must be finished one after another. It ends with the issue itself.
	Chain []Brief `json:"chain"`
}

// Root is a root cause.
type Root struct {
	Brief
	// Why says how it stands, in words.
	Why string `json:"why"`
	// Unblocks counts the remaining issues that cannot start before it is finished, and the issue itself if that cannot.
	Unblocks int `json:"unblocks"`
}
