package crumb

import (
	"strconv"
	"strings"
	"time"
)

// Date is a time to come, as a person types it: RFC 3339, a day (its local midnight), tomorrow,
// a weekday, or an offset from now such as +2d or +6mo. The zero Date, typed as "", clears a field.
type Date struct{ At time.Time }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text), time.Now())
	return err
}

// ParseDate reads a Date in now's zone.
func ParseDate(text string, now time.Time) (Date, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	offset, isOffset := strings.CutPrefix(word, "+")
	if count, ok := countOf(offset, "m"); ok && isOffset {
		return Date{}, Errorf(Invalid, "%s could mean minutes or months", word).WithHint("write +%dmin or +%dmo", count, count)
	}
	var length Duration
	at, ok := namedDay(strings.TrimPrefix(word, "next "), now, +1)
	switch {
	case ok || text == "":
	case isOffset && length.UnmarshalText([]byte(offset)) == nil:
		at = now.Add(time.Duration(length)).Truncate(time.Microsecond)
	case isOffset:
		at = monthsFrom(now.Truncate(time.Microsecond), offset, +1)
	default:
		at, _ = ParseTime(text, now.Location()) // the error below says more
	}
	if at.IsZero() && text != "" {
		return Date{}, Errorf(Invalid, "%.60q is not a date such as 2027-03-01, 2027-03-01T09:00:00Z, tomorrow, friday, +2d or +6mo", text)
	}
	return Date{at.UTC()}, nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) {
	if d.At.IsZero() {
		return []byte{}, nil
	}
	return d.At.MarshalText()
}

// Since is a time gone by, as a person types it: how long ago (2h, 1w, 6mo), yesterday, a weekday, a day or RFC 3339.
type Since struct {
	// At is zero if Ago, which moves with the clock, is meant.
	At  time.Time
	Ago Duration
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Since) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSince(string(text), time.Now())
	return err
}

// ParseSince reads a Since in now's zone.
func ParseSince(text string, now time.Time) (s Since, _ error) {
	word := strings.ToLower(strings.TrimSpace(text))
	length := strings.TrimSuffix(strings.TrimPrefix(word, "-"), " ago")
	if !strings.HasPrefix(length, "+") && s.Ago.UnmarshalText([]byte(length)) == nil {
		return s, nil
	}
	at, ok := namedDay(strings.TrimPrefix(word, "last "), now, -1)
	if !ok {
		at = monthsFrom(now, length, -1)
	}
	if at.IsZero() {
		at, _ = ParseTime(text, now.Location()) // the error below says more
	}
	if at.IsZero() {
		return s, Errorf(Invalid, "%.60q is not a time gone by, such as 2h, 1w, yesterday, monday or 2027-03-01", text)
	}
	return Since{At: at.UTC()}, nil
}

// Time returns the time that is meant.
func (s Since) Time(now time.Time) time.Time {
	if s.At.IsZero() {
		return now.Add(-time.Duration(s.Ago))
	}
	return s.At
}

// MarshalText implements encoding.TextMarshaler.
func (s Since) MarshalText() ([]byte, error) {
	if s.At.IsZero() {
		return s.Ago.MarshalText()
	}
	return s.At.MarshalText()
}

// namedDay returns the midnight that starts a day. A weekday is the nearest other than today, in the given direction.
func namedDay(word string, now time.Time, direction int) (time.Time, bool) {
	days, ok := map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}[word]
	for step := 1; step <= 7 && !ok && len(word) >= 3; step++ {
		days = step * direction
		ok = strings.HasPrefix(strings.ToLower(now.AddDate(0, 0, days).Weekday().String()), word)
	}
	if !ok {
		return time.Time{}, false
	}
	return time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location()), true
}

// monthsFrom moves by a length such as 6mo or 1y, at most to the end of the month that it reaches. Any other length gives no time.
func monthsFrom(now time.Time, length string, direction int) time.Time {
	months, ok := countOf(length, "mo")
	if years, inYears := countOf(length, "y"); inYears {
		months, ok = 12*years, true
	}
	at := now.AddDate(0, direction*months, 0)
	if !ok || !fourDigitYear(at) {
		return time.Time{}
	}
	if at.Day() != now.Day() {
		return at.AddDate(0, 0, -at.Day())
	}
	return at
}

func countOf(length, unit string) (int, bool) {
	digits, ok := strings.CutSuffix(length, unit)
	count, err := strconv.ParseUint(digits, 10, 24)
	return int(count), ok && err == nil
}
