package format

import (
	"regexp"
	"strings"
)

// repeatEvery words a count, which may be empty, of d, w, m or y.
func repeatEvery(count, unit string) string {
	word := map[string]string{"d": "day", "w": "week", "m": "month", "y": "year"}[unit]
	if number(count) > 1 {
		return "every " + count + " " + word + "s"
	}
	return "every " + word
}

// restatesStart matches a rule's frequency with a part that names just one day or
// month, which calendars write though the first occurrence says as much.
var restatesStart = regexp.MustCompile(`^(WEEKLY BYDAY=[A-Z]{2}|(MONTHLY|YEARLY) BYMONTHDAY=\d+|YEARLY BYMONTH=\d+|\w+ WKST=\w+)$`)

var frequency = regexp.MustCompile(`FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)`)

// repeatOf words an RRULE, if it is an endless, even interval or every weekday.
func repeatOf(rule string) (string, bool) {
	rule = strings.ToUpper(rule)
	freq := frequency.FindStringSubmatch(rule)
	if freq == nil {
		return "", false
	}
	count, weekdays := "", false
	for part := range strings.SplitSeq(rule, ";") {
		switch name, value, _ := strings.Cut(part, "="); {
		case name == "INTERVAL":
			count = value
		case part == "BYDAY=MO,TU,WE,TH,FR" && (freq[1] == "DAILY" || freq[1] == "WEEKLY"):
			weekdays = true
		case name != "FREQ" && part != "" && !restatesStart.MatchString(freq[1]+" "+part):
			return "", false
		}
	}
	if weekdays {
		return "weekdays", number(count) <= 1
	}
	return repeatEvery(count, strings.ToLower(freq[1][:1])), true
}
