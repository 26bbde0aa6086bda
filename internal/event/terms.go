package event

import (
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Terms are what a line of issues.jsonl says about the work on its issue, beyond its fields.
type Terms struct {
	// Claim is the token of the claim that the line ends, takes over or renews.
	Claim string `json:"claim,omitempty"`
	// Lease is how long after this line its claim lapses.
	Lease crumb.Duration `json:"lease,omitempty"`
	// Failed marks a release that counts as a failure, and Retry a change that starts a new round.
	Failed bool `json:"failed,omitempty"`
	Retry  bool `json:"retry,omitempty"`
	// Resolution is that of a close, if it is not done.
	Resolution crumb.Resolution `json:"resolution,omitempty"`
	// NewID renames the issue.
	NewID string `json:"new_id,omitempty"`
}

// Remarks are what a line says for people, and replay passes by.
type Remarks struct {
	// Stuck is why a line sets the status blocked, if a limit was reached.
	Stuck crumb.StuckReason `json:"stuck,omitempty"`
	// Reason tells of that limit, or of a failure.
	Reason string `json:"reason,omitempty"`
	// Forced marks a write that overrode a check.
	Forced bool `json:"forced,omitempty"`
}

// Expiry is when a lease that starts at the given time ends, or Never if there is none.
func Expiry(from Time, lease crumb.Duration) Time {
	if lease == 0 {
		return Never
	}
	return At(from.Std().Add(time.Duration(lease)))
}

// Other programs may use the keys of the terms for purposes of their own. Such a line is read without them.

type foreignKeys struct {
	Actor        codec.Raw `json:"actor"`
	Claim        codec.Raw `json:"claim"`
	Lease        codec.Raw `json:"lease"`
	Failed       codec.Raw `json:"failed"`
	Retry        codec.Raw `json:"retry"`
	Resolution   codec.Raw `json:"resolution"`
	NewID        codec.Raw `json:"new_id"`
	Review       codec.Raw `json:"review"`
	Voids        codec.Raw `json:"voids"`
	PassedOver   codec.Raw `json:"passed_over"`
	EarlierRound codec.Raw `json:"earlier_round"`
	Cost         codec.Raw `json:"cost_usd"`
	Tokens       codec.Raw `json:"tokens"`
}

// withoutTerms returns the line less those keys.
func withoutTerms(raw string) string {
	var line struct {
		foreignKeys
		Rest codec.Rest `json:",embed"`
	}
	if codec.UnmarshalKeeping([]byte(raw), &line) != nil || len(line.Rest) == 0 {
		return raw
	}
	return string(line.Rest)
}
