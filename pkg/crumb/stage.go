package crumb

// Stage is how far a piece of work has come, and so its column on the board.
// An epic has none, and neither has a record that is not work.
type Stage string

// The stages.
const (
	StageReady      Stage = "ready"
	StageInProgress Stage = "in_progress"
	// StageInReview is in progress, with the work done and a verdict still to come.
	StageInReview Stage = "in_review"
	// StageBlocked cannot start: it waits for another issue or a date, or is stuck.
	StageBlocked Stage = "blocked"
	StageDone    Stage = "done"
)

// Stages lists the stages, in the board's order.
func Stages() []Stage {
	return []Stage{StageReady, StageInProgress, StageInReview, StageBlocked, StageDone}
}

// Moves has the status that takes an issue to each stage. Only phase records lead to review.
func Moves() map[Stage]Status {
	return map[Stage]Status{StageReady: Open, StageInProgress: InProgress, StageBlocked: Blocked, StageDone: Closed}
}

// Row is an issue in a page of a list or a tree.
type Row struct {
	View
	Stage *Stage `json:"stage"`
	// Level is 0 in a list. In a tree it is one more than that of the row that it hangs from.
	Level int `json:"level"`
	// Branches counts the rows that hang from it, or would if it were not folded.
	Branches int `json:"branches"`
	// Context marks an ancestor that does not itself meet the filters.
	Context bool `json:"context"`
}
