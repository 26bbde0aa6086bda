package event

import (
	"math"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
