package bd

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// priority is 0 to 4 or P0 to P4, and never a word.
type priority crumb.Priority

func (p *priority) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(string(text))), "P"))
	if err != nil || n < 0 || n > 4 {
		return crumb.Errorf(crumb.Invalid, "priority %q is not 0 to 4 or P0 to P4", text)
	}
	*p = priority(n)
	return nil
}

// status has only the one spelling. In a filter, bd would find nothing under another.
type status string

func (s *status) UnmarshalText(text []byte) error {
	*s = status(text)
	if normal := crumb.NormalStatus(string(text)); string(normal) != string(text) {
		return crumb.Errorf(crumb.Invalid, "bd spells the status %q as %s", text, normal)
	}
	return nil
}

// issueType is a type, or one of bd's short names for it.
type issueType string

func (t *issueType) UnmarshalText(text []byte) error {
	switch normal := crumb.NormalType(string(text)); normal {
	case "feat", "enhancement":
		*t = issueType(crumb.Feature)
	case "mr":
		*t = "merge-request"
	case "mol":
		*t = "molecule"
	case crumb.Type(text):
		*t = issueType(text)
	default:
		return crumb.Errorf(crumb.Invalid, "bd spells the type %q as %s", text, normal)
	}
	return nil
}

// list is the values of a flag that can be repeated. Each is a row of CSV, so quotes keep a comma in an item.
type list []string

func (l *list) UnmarshalText(text []byte) error {
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) > 1 {
		return crumb.Errorf(crumb.Invalid, "%q is not one line of values with commas between them, and any quotes around a whole value", text)
	}
	for _, item := range slices.Concat(rows...) {
		if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
	}
	return nil
}

// given is nil for a flag that was given as "". bd takes that for no flag, and the service for a mistake.
func (l list) given() crumb.List { return append(crumb.List(nil), l...) }

// date is a time as bd reads it. The zero date, typed as "", clears a field.
type date crumb.Date

func (d *date) UnmarshalText(text []byte) error {
	at, ok := parseDate(string(text), time.Now())
	if !ok {
		return crumb.Errorf(crumb.Invalid, "%q is not a date such as 2027-03-01, 2027-03-01T09:00:00Z, +6h, +2d, +6m (months), tomorrow or next monday", text)
	}
	d.At = at.UTC().Truncate(time.Microsecond)
	return nil
}

// parseDate differs from cr's reading: m is months, an offset needs no sign, and a day's name keeps the time of day.
func parseDate(text string, now time.Time) (time.Time, bool) {
	if text == "" {
		return time.Time{}, true
	}
	if n, err := strconv.ParseInt(text[:len(text)-1], 10, 16); err == nil {
		switch n := int(n); text[len(text)-1] {
		case 'h':
			return now.Add(time.Duration(n) * time.Hour), true
		case 'd':
			return now.AddDate(0, 0, n), true
		case 'w':
			return now.AddDate(0, 0, 7*n), true
		case 'm':
			return now.AddDate(0, n, 0), true
		case 'y':
			return now.AddDate(n, 0, 0), true
		}
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, true
		}
	}
	days := map[string]int{"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
	for ahead := 1; ahead <= 7; ahead++ {
		days["next "+strings.ToLower(((now.Weekday()+time.Weekday(ahead))%7).String())] = ahead
	}
	n, ok := days[strings.ToLower(text)]
	return now.Add(time.Duration(n) * 24 * time.Hour), ok
}
