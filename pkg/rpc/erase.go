package rpc

// EraseParams are the params of erase.
type EraseParams struct {
	ID     string `json:"id,omitempty" arg:"" optional:"" help:"A deleted issue, to erase all its text."`
	Text   string `json:"text,omitempty" kong:"-" help:"The text to erase, wherever it is."`
	DryRun bool   `json:"dry_run,omitempty" help:"Say where the text is, and change nothing."`
	// It needs no request id: erasing twice is erasing once.
	Actor string `json:"actor,omitempty" kong:"-" help:"Who is erasing."`
}

// EraseResult is the result of erase.
type EraseResult struct {
	DryRun bool `json:"dry_run"`
	// Events counts the lines that had the text, and Issues are theirs.
	Events int      `json:"events"`
	Issues []string `json:"issues"`
	// Files counts the other files of this machine that had it, such as a gate's output.
	Files int `json:"files"`
	// OutOfReach says where the text may live on.
	OutOfReach []string `json:"out_of_reach"`
}
