// Package recur reads recurrence rules and finds their next occurrence. It works on
// wall-clock times, held in UTC, so that no time zone or daylight saving can shift one.
package recur

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/cairn-app/cairn/backend/fault"
)

// Rule is a parsed recurrence. Exactly one of days, months, weekdays and cron is set.
type Rule struct {
	days, months int
	dayOfMonth   int // Kept in the rule, so that the 31st survives February.
	weekdays     bool
	cron         cron.Schedule
	line         string
}

var (
	names = map[string]string{
		"daily": "every day", "weekly": "every week", "monthly": "every month", "yearly": "every year", "every weekday": "weekdays",
	}
	interval = regexp.MustCompile(`^every (?:([1-9]\d{0,2}) )?(day|week|month|year)s?(?: on (?:the )?([1-9]|[12]\d|3[01])(?:st|nd|rd|th)?)?$`)
	cronLine = regexp.MustCompile(`^[\d*][\d*/,-]* \S+ \S+ \S+ \S+$`)
)

// Parse reads "daily", "weekdays", "weekly", "monthly on 31", "yearly", "every 2 weeks" or a cron line.
func Parse(text string) (Rule, error) {
	line := strings.ToLower(strings.Join(strings.Fields(text), " "))
	head, day, hasDay := strings.Cut(line, " on ")
	if full, ok := names[head]; ok {
		if line = full; hasDay {
			line += " on " + day
		}
	}
	if line == "weekdays" {
		return Rule{weekdays: true}, nil
	}
	if rule, ok := parseInterval(line); ok {
		return rule, nil
	}
	if cronLine.MatchString(line) {
		if schedule, err := cron.ParseStandard(line); err == nil && !schedule.Next(time.Unix(0, 0).UTC()).IsZero() {
			return Rule{cron: schedule, line: line}, nil
		}
	}
	return Rule{}, fault.New(fault.Invalid, "\"{0}\" is not a recurrence. Use daily, weekdays, weekly, monthly on 31, yearly, every 2 weeks, or a cron line such as 0 9 * * 1.", text)
}

func parseInterval(line string) (Rule, bool) {
	parts := interval.FindStringSubmatch(line)
	if parts == nil {
		return Rule{}, false
	}
	count, _ := strconv.Atoi(parts[1])
	count = max(count, 1)
	day, _ := strconv.Atoi(parts[3])
	rule := map[string]Rule{"day": {days: count}, "week": {days: 7 * count}, "month": {months: count}, "year": {months: 12 * count}}[parts[2]]
	rule.dayOfMonth = day
	return rule, day == 0 || rule.months > 0
}

// String returns the rule's one spelling.
func (r Rule) String() string {
	every := func(count int, unit, single string) string {
		if count == 1 {
			return single
		}
		return fmt.Sprintf("every %d %s", count, unit)
	}
	on := ""
	if r.dayOfMonth > 0 {
		on = fmt.Sprintf(" on %d", r.dayOfMonth)
	}
	switch {
	case r.cron != nil:
		return r.line
	case r.weekdays:
		return "weekdays"
	case r.months%12 == 0 && r.months > 0:
		return every(r.months/12, "years", "yearly") + on
	case r.months > 0:
		return every(r.months, "months", "monthly") + on
	case r.days%7 == 0:
		return every(r.days/7, "weeks", "weekly")
	}
	return every(r.days, "days", "daily")
}

// HasTime reports whether the rule names a time of day itself.
func (r Rule) HasTime() bool { return r.cron != nil }

// From returns the rule with a monthly one's day taken from its first occurrence, if it names none.
func (r Rule) From(first time.Time) Rule {
	if r.months > 0 && r.dayOfMonth == 0 {
		r.dayOfMonth = first.Day()
	}
	return r
}

// First returns the first occurrence from now on, which can be today.
func (r Rule) First(now time.Time) time.Time {
	today := now.Truncate(24 * time.Hour)
	switch {
	case r.cron != nil:
		return r.cron.Next(now)
	case r.weekdays:
		return r.step(today.AddDate(0, 0, -1))
	case r.dayOfMonth > 0:
		if first := r.monthsOn(today, 0); !first.Before(today) {
			return first
		}
		return r.monthsOn(today, 1)
	}
	return today
}

// Next returns the first occurrence that follows both due and now, however many were missed.
func (r Rule) Next(due, now time.Time) time.Time {
	if r.cron != nil && now.After(due) {
		due = now
	}
	r = r.From(due)
	next := r.step(due)
	for !next.After(now) && !next.IsZero() {
		next = r.step(next)
	}
	return next
}

func (r Rule) step(from time.Time) time.Time {
	switch {
	case r.cron != nil:
		return r.cron.Next(from)
	case r.weekdays:
		return from.AddDate(0, 0, max(1, map[time.Weekday]int{time.Friday: 3, time.Saturday: 2}[from.Weekday()]))
	case r.months > 0:
		return r.monthsOn(from, r.months)
	}
	return from.AddDate(0, 0, r.days)
}

func (r Rule) monthsOn(from time.Time, months int) time.Time {
	last := time.Date(from.Year(), from.Month()+time.Month(months)+1, 0, from.Hour(), from.Minute(), 0, 0, time.UTC)
	return last.AddDate(0, 0, min(r.dayOfMonth, last.Day())-last.Day())
}

// WallClock returns what the person's clock shows at t, as a time in UTC.
func WallClock(t time.Time) time.Time {
	_, offset := t.Local().Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
