package event

import (
	"math"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Time is nanoseconds since 1970. The zero Time is no time at all.
type Time int64

// Microsecond is the step by which a writer gets ahead of a later stamp.
const Microsecond Time = 1000

// Never is later than any time in a file.
const Never Time = math.MaxInt64

// At converts t. Times before 1970 become no time. Those too late to fit, past
// the year 2255, become one in 2223, which leaves a writer room to get ahead of it.
func At(t time.Time) Time {
	switch sec := t.Unix(); {
	case sec < 0:
		return 0
	case sec > 9e9:
		return Time(8e9 * time.Second)
	}
	return Time(t.UnixNano())
}

// ParseTime reads a time from a line. "" is no time, and no zone means UTC.
func ParseTime(s string) (Time, error) {
	if s == "" {
		return 0, nil
	}
	t, err := crumb.ParseTime(s, time.UTC)
	return At(t), err
}

// Std converts t to a time in UTC.
func (t Time) Std() time.Time { return time.Unix(0, int64(t)).UTC() }

// MarshalText writes microseconds, or nanoseconds for a time that has them.
func (t Time) MarshalText() ([]byte, error) {
	layout := "2006-01-02T15:04:05.000000Z"
	if t%Microsecond != 0 {
		layout = "2006-01-02T15:04:05.000000000Z"
	}
	return t.Std().AppendFormat(make([]byte, 0, len(layout)), layout), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTime(string(text))
	return err
}
