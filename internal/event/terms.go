package event

import (
	"math"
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

// Usage is a cost in billionths of a dollar, so that sums do not depend on their order, and a count of tokens.
type Usage struct{ Cost, Tokens int64 }

// MaxUsage bounds the dollars, and the millions of tokens, of one record.
const MaxUsage = 1e6

const perDollar = 1e9

// NewUsage leaves out a figure that is out of range.
func NewUsage(dollars, tokens float64) (u Usage) {
	if dollars > 0 && dollars <= MaxUsage {
		u.Cost = int64(math.Round(dollars * perDollar))
	}
	if tokens > 0 && tokens <= MaxUsage*1e6 {
		u.Tokens = int64(tokens)
	}
	return u
}

// Plus returns the sum.
func (u Usage) Plus(other Usage) Usage { return Usage{u.Cost + other.Cost, u.Tokens + other.Tokens} }

// Minus returns the difference.
func (u Usage) Minus(other Usage) Usage { return Usage{u.Cost - other.Cost, u.Tokens - other.Tokens} }

// Shown returns the usage as users see it, or nil if there is none.
func (u Usage) Shown() *crumb.Usage {
	if u == (Usage{}) {
		return nil
	}
	return &crumb.Usage{CostUSD: float64(u.Cost) / perDollar, Tokens: u.Tokens}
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

// TimeAndUsage decodes a phase record's.
func (l *Line) TimeAndUsage() (Time, Usage) {
	var h Head
	_ = new(Decoder).Decode(Phases, l.Raw, &h) // it decoded when it was loaded
	return h.Time, h.Usage
}

// Usage decodes a phase record's.
func (l *Line) Usage() Usage {
	_, usage := l.TimeAndUsage()
	return usage
}
