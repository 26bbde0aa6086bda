package crumb_test

import (
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// sunday is the last day of a long month, in a zone that is a day ahead of UTC.
var sunday = time.Date(2027, 1, 31, 1, 30, 0, 0, time.FixedZone("", 9*3600))

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"tomorrow": "2027-02-01 00:00", "Friday": "2027-02-05 00:00", "next mon": "2027-02-01 00:00", "sunday": "2027-02-07 00:00",
		"+1mo": "2027-02-28 01:30", "+6mo": "2027-07-31 01:30", "+1y": "2028-01-31 01:30", "+6min": "2027-01-31 01:36", "+1h30m": "2027-01-31 03:00",
		"+2d": "2027-02-02 01:30", "2027-03-01": "2027-03-01 00:00",
		"+6m": "minutes or months", "+6M": "minutes or months", "+6": "not a date", "mo": "not a date", "+99999y": "not a date", " ": "not a date",
	} {
		date, err := crumb.ParseDate(text, sunday)
		if got := date.At.In(sunday.Location()).Format("2006-01-02 15:04"); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q is %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestTimesGoneBy(t *testing.T) {
	for text, want := range map[string]string{
		"90m": "2027-01-31 00:00", "1w": "2027-01-24 01:30", "-2d": "2027-01-29 01:30", "2mo": "2026-11-30 01:30", "yesterday": "2027-01-30 00:00",
		"today": "2027-01-31 00:00", "monday": "2027-01-25 00:00", "2027-01-02": "2027-01-02 00:00", "+1d": "not a time", "": "not a time",
	} {
		since, err := crumb.ParseSince(text, sunday)
		if got := since.Time(sunday).In(sunday.Location()).Format("2006-01-02 15:04"); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q is %s (%v), want %s", text, got, err, want)
		}
	}
}
