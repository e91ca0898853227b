package recur

import (
	"testing"
	"time"
	_ "time/tzdata"
)

const layout = "2006-01-02 15:04"

func wall(text string) time.Time {
	at, _ := time.Parse(layout, text)
	return at
}

func TestNext(t *testing.T) {
	for _, s := range []struct{ rule, due, now, want string }{
		{"Daily", "2027-01-01 08:00", "2027-01-01 07:00", "2027-01-02 08:00"},
		{"daily", "2027-01-01 08:00", "2027-03-01 09:00", "2027-03-02 08:00"},
		{"every weekday", "2027-01-01 00:00", "2027-01-01 12:00", "2027-01-04 00:00"},
		{"every 2 weeks", "2027-01-05 00:00", "2027-01-20 00:00", "2027-02-02 00:00"},
		{"monthly on the 31st", "2027-01-31 00:00", "2027-01-31 00:00", "2027-02-28 00:00"},
		{"monthly on 31", "2027-02-28 00:00", "2027-02-28 00:00", "2027-03-31 00:00"},
		{"yearly on 29", "2031-02-28 00:00", "2031-02-28 00:00", "2032-02-29 00:00"},
		{"30 2 * * *", "2027-03-27 02:30", "2027-03-27 03:00", "2027-03-28 02:30"},
	} {
		rule, err := Parse(s.rule)
		if got := rule.Next(wall(s.due), wall(s.now)).Format(layout); err != nil || got != s.want {
			t.Errorf("%s after %s = %s, %v; want %s", s.rule, s.due, got, err, s.want)
		}
	}
}

func TestMonthlyNeverDrifts(t *testing.T) {
	due := wall("2027-01-12 00:00")
	rule, _ := Parse("monthly")
	for range 24 {
		if due = rule.Next(due, due); due.Day() != 12 {
			t.Fatalf("drifted to %s", due)
		}
	}
	if got := rule.From(wall("2027-01-31 00:00")).String(); due.Year() != 2029 || got != "monthly on 31" {
		t.Errorf("ended %s; rule from the 31st is %q", due, got)
	}
}

func TestWeeklyKeepsItsLocalTimeAcrossDaylightSaving(t *testing.T) {
	berlin, _ := time.LoadLocation("Europe/Berlin")
	local := time.Local
	time.Local = berlin
	t.Cleanup(func() { time.Local = local })
	due := WallClock(time.Date(2026, 10, 20, 0, 0, 0, 0, berlin))
	rule, _ := Parse("weekly")
	if got, want := rule.Next(due, due), WallClock(time.Date(2026, 10, 27, 0, 0, 0, 0, berlin)); !got.Equal(want) || got.Hour() != 0 {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRulesThatNameNothingAreRefused(t *testing.T) {
	for _, text := range []string{"", "often", "every 0 days", "weekly on 3", "monthly on 32", "0 0 30 2 *", "TZ=UTC", "@every 0s", "1 2 3"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
