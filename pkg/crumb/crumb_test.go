package crumb

import (
	"testing"
	"time"
)

func TestPercentRoundsHalfUpAndIsFullOnlyWhenAllIsDone(t *testing.T) {
	for _, c := range []struct{ done, total, want int }{{0, 0, 0}, {1, 3, 33}, {2, 3, 67}, {1, 8, 13}, {999, 1000, 99}, {7, 7, 100}} {
		if got := Percent(c.done, c.total); got != c.want {
			t.Errorf("%d of %d is %d%%, want %d%%", c.done, c.total, got, c.want)
		}
	}
}

func TestPrioritySpellings(t *testing.T) {
	for text, want := range map[string]Priority{"0": 0, "P1": 1, "p4": 4, "High": 1, "backlog": 4, "3.0": 3} {
		if got, err := ParsePriority(text); err != nil || got != want {
			t.Errorf("%q gave %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "-1", "P", "1.5", "urgent"} {
		if got, err := ParsePriority(text); !IsKind(err, Invalid) {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
	}
}

func TestTimeSpellings(t *testing.T) {
	want := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-03-01T09:00:00Z", "2027-03-01T11:00:00+02:00", "2027-03-01T04:00:00-0500", "2027-03-01T09:00:00.000",
		"2027-03-01 09:00:00", "2027-03-01t09:00:00z", "2027-03-01 10:00:00 +0100", "2027-03-01T09:00",
	} {
		if got, err := ParseTime(text, time.UTC); err != nil || !got.Equal(want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "03/01/2027", "2027-02-30", "9999-12-31T23:00:00-05:00", "0000-01-01T00:00:00+01:00"} {
		if got, err := ParseTime(text, time.UTC); !IsKind(err, Invalid) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestDurationSpellings(t *testing.T) {
	const refused = -1
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "2w": 14 * 24 * time.Hour,
		"": refused, "5": refused, "-1h": refused, "1h2d": refused, "1m1w": refused, "2000000d": refused,
	} {
		got := Duration(refused)
		if err := got.UnmarshalText([]byte(text)); time.Duration(got) != want || (err != nil) != (want == refused) {
			t.Errorf("%q gave %v, %v; want %v", text, time.Duration(got), err, want)
		}
	}
}

func TestOnlyTheStartOfAReasonMakesAFailure(t *testing.T) {
	for reason, want := range map[string]bool{
		"failed": true, " Cancelled by the user": true, "won't fix": true, "Timeout after 3 tries": true,
		"": false, "Done": false, "Fixed the error that failed the build": false,
	} {
		if got := IsFailure(reason); got != want {
			t.Errorf("IsFailure(%q) = %v", reason, got)
		}
	}
}
