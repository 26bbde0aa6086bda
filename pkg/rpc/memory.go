package rpc

// RememberParams are the params of remember.
type RememberParams struct {
	Text string `json:"text" arg:"" help:"What every agent should know."`
	Key  string `json:"key,omitempty" placeholder:"ID" help:"Its id. A memory that has this id is replaced."`
	Write
}

// ForgetParams are the params of forget.
type ForgetParams struct {
	ID string `json:"id" arg:"" help:"The memory."`
	Write
}
