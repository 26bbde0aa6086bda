package crumb

import (
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// List is a list of strings. In JSON a lone string stands for a list of one.
type List []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *List) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		var items []string
		if codec.Unmarshal(data, &items) != nil {
			return Errorf(Invalid, "%.40s is not a list of strings", data)
		}
		*l = items
		return nil
	}
	var one string
	err := codec.Unmarshal(data, &one)
	*l = (List{})
	if one != "" {
		*l = List{one}
	}
	return err
}

// Bullets returns the items as a Markdown list, unless the only one is a text of several lines already.
func Bullets(items []string) string {
	if len(items) == 0 || len(items) == 1 && strings.Contains(items[0], "\n") {
		return strings.Join(items, "")
	}
	return "- " + strings.Join(items, "\n- ")
}

// ParseTime reads a time from a file: RFC 3339 or a near relative of it.
// One that names no zone is in loc.
func ParseTime(s string, loc *time.Location) (time.Time, error) {
	if t, err := time.ParseInLocation(time.RFC3339, s, loc); err == nil && fourDigitYear(t) {
		return t.UTC(), nil
	}
	spelt := strings.Replace(strings.ToUpper(strings.TrimSpace(s)), " ", "T", 1)
	for _, layout := range [...]string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
		"2006-01-02T15:04:05 Z07:00", "2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05 UTC",
		"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
	} {
		if t, err := time.ParseInLocation(layout, spelt, loc); err == nil && fourDigitYear(t) {
			return t.UTC(), nil
		}
	}
	return time.Time{}, Errorf(Invalid, "%.60q is not a time such as 2027-03-01T09:00:00Z", s)
}

// fourDigitYear reports whether t can be written again in UTC. An offset can carry it past the year 9999.
func fourDigitYear(t time.Time) bool {
	year := t.UTC().Year()
	return year >= 0 && year <= 9999
}

// Duration is a length of time, spelt as Go does (90s, 1h30m) or in days or weeks (2d, 1w).
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	s, scale := strings.Replace(string(text), "min", "m", 1), time.Duration(1)
	if days, ok := strings.CutSuffix(s, "d"); ok {
		s, scale = days+"h", 24
	} else if weeks, ok := strings.CutSuffix(s, "w"); ok {
		s, scale = weeks+"h", 7*24
	}
	length, err := time.ParseDuration(s)
	// Days and weeks mix with no other unit, which would be scaled along with them.
	mixed := scale > 1 && strings.Trim(s[:len(s)-1], "0123456789.") != ""
	if err != nil || mixed || length < 0 || length*scale/scale != length {
		return Errorf(Invalid, "%q is not a duration such as 90s, 2h or 3d", text)
	}
	*d = Duration(length * scale)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// Count is a number that is not negative. NoCount, typed as "", clears a field.
type Count int

// NoCount is the Count that stands for none.
const NoCount Count = -1

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Count) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*c = NoCount
		return nil
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(string(text), ".0"), 10, 31)
	if err != nil {
		return Errorf(Invalid, "%.40q is not a whole number, 0 or more", text)
	}
	*c = Count(n)
	return nil
}

// UnmarshalJSON accepts a number, or one in quotes.
func (c *Count) UnmarshalJSON(data []byte) error {
	return c.UnmarshalText([]byte(strings.Trim(strings.TrimPrefix(string(data), "null"), `"`)))
}

// MarshalJSON implements json.Marshaler.
func (c Count) MarshalJSON() ([]byte, error) {
	if c == NoCount {
		return []byte(`""`), nil
	}
	return strconv.AppendInt(nil, int64(c), 10), nil
}

// IsCommit reports whether text is the hash of a commit, in full or cut short as git allows.
func IsCommit(text string) bool {
	return len(text) >= 4 && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// ValueOf returns the value of a field that may be null, or else its type's zero.
func ValueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
