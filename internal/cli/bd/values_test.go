package bd

import (
	"testing"
	"time"
)

func TestDatesMeanWhatTheyDoInBd(t *testing.T) {
	now := time.Date(2027, 1, 31, 15, 4, 0, 0, time.FixedZone("", 3600)) // a Sunday
	for text, want := range map[string]string{
		"+6m": "2027-07-31 15:04", "+1m": "2027-03-03 15:04", "1y": "2028-01-31 15:04", "-2w": "2027-01-17 15:04", "+9h": "2027-02-01 00:04",
		"Tomorrow": "2027-02-01 15:04", "next friday": "2027-02-05 15:04", "next sunday": "2027-02-07 15:04",
		"2027-03-01": "2027-03-01 00:00", "2027-03-01 09:30:00": "2027-03-01 09:30", "2027-03-01T09:00:00Z": "2027-03-01 10:00",
		"+90s": "", "+1h30m": "", "+1.5d": "", "m": "", "in 3 days": "",
	} {
		at, ok := parseDate(text, now)
		if got := at.In(now.Location()).Format("2006-01-02 15:04"); ok != (want != "") || ok && got != want {
			t.Errorf("%q is %s (%v), want %q", text, got, ok, want)
		}
	}
}
