package quickadd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/recur"
)

// pattern is one way to say something. apply gets the lower-case groups and the text as typed,
// and reports false for a match that names nothing, such as 30 February.
type pattern struct {
	kind       PhraseKind
	expression *regexp.Regexp
	apply      func(r *Reading, groups []string, typed string) bool
}

const (
	weekday   = `(monday|tuesday|wednesday|thursday|friday|saturday|sunday)`
	andDay    = `(?:,? (?:and|&) |, ?|/)(?:every )?` + weekday
	zhWeek    = `(?:周|星期|礼拜)`
	zhWeekday = zhWeek + `([一二三四五六日天])`
	zhDays    = `(?:六日|[一二三四五六日天])(?:六日|[二三四五六])*` // 一三五, but not the start of 一起 or 日报.
	zhHalf    = `(凌晨|上午|早上|中午|下午|傍晚|晚上)`
	month     = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	ordinal   = `(\d{1,2})(?:st|nd|rd|th)?`
	due       = `(?:(?:due|by|on) )?`
	zhNumber  = `(\d{1,3}|[二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九])`
	zhClock   = zhNumber + `(?:点|[:：])(半|[一三]刻|` + zhNumber + `)?[分钟]?` + zhBy
	zhBy      = `(?:之前|以前)?`
)

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) })
}

var (
	// unreadable matches what a card cannot hold. No part of it is taken, or the rest would make no sense.
	unreadable = lazily(strings.Join([]string{
		`(?:[今明][早晚]|` + zhHalf + `)? ?` + zhClock + ` ?[到至~～—–-] ?` + zhHalf + `?` + zhClock,
		`\b\d{1,2}(?::\d\d| ?[ap]m|:\d\d ?[ap]m) ?(?:to|until|[–-]) ?\d{1,2}(?::\d\d| ?[ap]m)`,
		`every ` + weekday + ` (?:to|through|or) ` + weekday,
		`every other ` + weekday + `(?:` + andDay + `)+`,
		`每个?` + zhWeekday + `[到至]` + zhWeek + `?[一二三四五六日天]`,
		`每个?` + zhWeek + `[一二三四五六]+[次点]`, // Three times a week, or days that run into an hour.
	}, "|"))
	dayName = lazily(weekday + `|[一二三四五六日天]`)
	// wordWithBy matches a 前 that does not mean "by". 前提 and 前进 are absent because of 前提交 and 前进行.
	wordWithBy = lazily(`^前(?:[端台往后夕景言期辈门沿缀置厅院夫妻\d两三四五六七八九十]|一天|[男女]友|同事)`)
	endsInHan  = lazily(`\p{Han}$`)
	startsHan  = lazily(`^\p{Han}`)
	startsWhen = lazily(`^(?:` + zhHalf + `|` + zhClock + `|` + zhWeekday + `)`)
)

// grammar is in the order tried, longer phrases first. 3/4 is absent: it could be either of two days.
var grammar = sync.OnceValue(func() []pattern {
	p := func(kind PhraseKind, expression string, apply func(*Reading, []string) bool) pattern {
		return pattern{kind, regexp.MustCompile(`(?i)` + expression), func(r *Reading, g []string, _ string) bool { return g != nil && apply(r, g) }}
	}
	return []pattern{
		{kindLabel, regexp.MustCompile(`[#＃]\p{L}[\p{L}\p{N}_/-]*`), (*Reading).addLabel},
		p(kindPriority, `[!！](urgent|high|medium|med|low|紧急|高|中|低)`, func(r *Reading, g []string) bool {
			r.Priority, _ = Priority(g[1])
			return true
		}),

		p(kindRecurrence, `every `+weekday+`(?:`+andDay+`)*`, (*Reading).everyWeekOn),
		p(kindRecurrence, `每个?`+zhWeek+zhDays+`(?:(?:[、,，和与及]?每?`+zhWeek+`|、)`+zhDays+`)*`, (*Reading).everyWeekOn),
		p(kindRecurrence, `every other `+weekday, func(r *Reading, g []string) bool {
			return r.repeat("every 2 weeks") && r.onWeekday([]string{"", "", g[1]})
		}),
		p(kindRecurrence, `(?:every (?:\d+ )?months?|monthly) on (?:the )?`+ordinal, func(r *Reading, g []string) bool { return r.repeat(g[0]) }),
		p(kindRecurrence, `every (?:weekday|(?:\d+ )?(?:day|week|month|year)s?)`, func(r *Reading, g []string) bool { return r.repeat(g[0]) }),
		p(kindRecurrence, `每个?月`+zhNumber+`[号日]`, func(r *Reading, g []string) bool { return r.repeat(fmt.Sprint("monthly on ", number(g[1]))) }),
		p(kindRecurrence, `每个?工作日`, func(r *Reading, _ []string) bool { return r.repeat("weekdays") }),
		p(kindRecurrence, `每`+zhNumber+`?个?(天|周|月|年)`, func(r *Reading, g []string) bool {
			if g[1] == "" && r.withinSentence() {
				return false
			}
			period := map[string]string{"天": "day", "周": "week", "月": "month", "年": "year"}[g[2]]
			return r.repeat(fmt.Sprintf("every %d %s", number(cmp.Or(g[1], "1")), period))
		}),

		p(kindDate, due+`(\d{4})[-/](\d{1,2})[-/](\d{1,2})`, func(r *Reading, g []string) bool { return r.onDate(g[1], number(g[2]), g[3]) }),
		p(kindDate, `(?:(\d{4})年)?`+zhNumber+`月`+zhNumber+`[号日]`+zhBy, func(r *Reading, g []string) bool { return r.onDate(g[1], number(g[2]), g[3]) }),
		p(kindDate, due+month+` `+ordinal+`(?:,? (20\d\d))?`, func(r *Reading, g []string) bool { return r.onDate(g[3], monthNumber(g[1]), g[2]) }),
		p(kindDate, due+ordinal+` `+month+`(?: (20\d\d))?`, func(r *Reading, g []string) bool { return r.onDate(g[3], monthNumber(g[2]), g[1]) }),
		p(kindDate, due+`(day after tomorrow|today|tonight|tomorrow|大后天|后天|[今明][天早晚])`+zhBy, func(r *Reading, g []string) bool {
			r.half = map[string]string{"tonight": evening, "今晚": evening, "明晚": evening, "今早": morning, "明早": morning}[g[1]]
			return r.inDays(map[string]int{"tomorrow": 1, "明天": 1, "明早": 1, "明晚": 1, "day after tomorrow": 2, "后天": 2, "大后天": 3}[g[1]])
		}),
		p(kindDate, `in (\d{1,3}) (day|week)s?`, (*Reading).inPeriod),
		p(kindDate, zhNumber+`(天|周)[以之]?后`, (*Reading).inPeriod),
		p(kindDate, due+`(?:(next|this|last) )?`+weekday, (*Reading).onWeekday),
		p(kindDate, `(下下|下|本|这|上)?个?`+zhWeekday+zhBy, (*Reading).onWeekday),
		p(kindDate, `next week`, func(r *Reading, _ []string) bool { return r.onWeekday([]string{"", "next", "monday"}) }),

		p(kindTime, `(?:at )?(\d{1,2})(?::(\d\d))? ?(am|pm)`, func(r *Reading, g []string) bool { return r.atTime(g[3], g[1], g[2]) }),
		p(kindTime, zhHalf+` ?`+zhClock, func(r *Reading, g []string) bool { return r.atTime(g[1], g[2], g[3]) }),
		p(kindTime, `(?:at (\d{1,2})|(\d\d)):(\d\d)`, func(r *Reading, g []string) bool { return r.atTime(r.half, g[1]+g[2], g[3]) }),
		// Anywhere else, 3:16 could be a verse or a score.
		p(kindTime, `(\d{1,2})[:：](\d\d)`, func(r *Reading, g []string) bool { return r.followsDay() && r.atTime(r.half, g[1], g[2]) }),
		p(kindTime, `at (\d{1,2})`, func(r *Reading, g []string) bool { return r.half != "" && r.atTime(r.half, g[1], "") }),
		// A bare 3点 could be morning or afternoon, or three points.
		p(kindTime, zhClock, func(r *Reading, g []string) bool {
			plain := number(g[1]) >= 7 && (r.has(kindDate) || r.has(kindRecurrence))
			return strings.Contains(g[0], "点") && (plain || r.half != "") && r.atTime(r.half, g[1], g[2])
		}),
	}
})

// Priority reads a priority's name or number.
func Priority(name string) (int, error) {
	for level, names := range [][]string{{"none", ""}, {"low", "低"}, {"medium", "med", "中"}, {"high", "高"}, {"urgent", "紧急"}} {
		if slices.Contains(names, strings.ToLower(name)) || name == strconv.Itoa(level) {
			return level, nil
		}
	}
	return 0, fault.New(fault.Invalid, "\"{0}\" is not a priority. Use none, low, medium, high or urgent.", name)
}

// number reads the digits or Chinese numerals that a pattern has matched; none give 0.
func number(text string) int {
	if tens, units, found := strings.Cut(text, "十"); found {
		return 10*max(1, number(tens)) + number(units)
	}
	numeral := strings.Replace(strings.TrimPrefix(text, "零"), "两", "二", 1)
	n, _ := strconv.Atoi(text)
	return n + slices.Index(strings.Split("一二三四五六七八九", ""), numeral) + 1
}

func monthNumber(name string) int {
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
}

// daysFromMonday reads a weekday's name in either language.
func daysFromMonday(name string) int {
	if at := slices.Index([]string{"一", "二", "三", "四", "五", "六", "日", "天"}, name); at >= 0 {
		return min(at, 6)
	}
	return strings.Index("mon tue wed thu fri sat sun", name[:3]) / 4
}

func (r *Reading) addLabel(_ []string, typed string) bool {
	if label := strings.TrimLeft(typed, "#＃"); !slices.Contains(r.Labels, label) {
		r.Labels = append(r.Labels, label)
	}
	return true
}

func (r *Reading) repeat(text string) bool {
	_, err := recur.Parse(text)
	if err == nil {
		r.Recurrence = text
	}
	return err == nil
}

// everyWeekOn leaves several days to settleDue, since their cron line needs the time too.
func (r *Reading) everyWeekOn(g []string) bool {
	names := dayName().FindAllString(g[0], -1)
	if len(names) == 1 {
		return r.repeat("weekly") && r.onWeekday([]string{"", "", names[0]})
	}
	for _, name := range names {
		r.cronDays = append(r.cronDays, strconv.Itoa((daysFromMonday(name)+1)%7))
	}
	slices.Sort(r.cronDays)
	r.cronDays = slices.Compact(r.cronDays)
	return true
}

// withinSentence reports whether the match may describe the next word, as in 写每周总结.
func (r *Reading) withinSentence() bool {
	return endsInHan().MatchString(r.before) && startsHan().MatchString(r.after) && !startsWhen().MatchString(r.after)
}

// followsDay reports whether the match came directly after the date or the recurrence.
func (r *Reading) followsDay() bool {
	return (r.has(kindDate) || r.has(kindRecurrence)) && strings.TrimSpace(r.before) == strings.TrimSpace(r.beforeDay)
}

func (r *Reading) inDays(days int) bool {
	r.date = r.today().AddDate(0, 0, days)
	return true
}

func (r *Reading) inPeriod(g []string) bool {
	if g[2] == "week" || g[2] == "周" {
		return r.inDays(7 * number(g[1]))
	}
	return r.inDays(number(g[1]))
}

// onWeekday takes a bare name as the coming one, today included, and "next" as next week's.
func (r *Reading) onWeekday(g []string) bool {
	days := daysFromMonday(g[2]) - (int(r.now.Weekday())+6)%7
	switch g[1] {
	case "last", "上":
		return false
	case "next", "下":
		return r.inDays(days + 7)
	case "下下":
		return r.inDays(days + 14)
	}
	return r.inDays((days + 7) % 7)
}

// onDate takes a date with no year as the coming one.
func (r *Reading) onDate(year string, month int, day string) bool {
	date := time.Date(cmp.Or(number(year), r.now.Year()), time.Month(month), number(day), 0, 0, 0, 0, time.UTC)
	if year == "" && date.Before(r.today()) {
		return r.onDate(strconv.Itoa(r.now.Year()+1), month, day)
	}
	if int(date.Month()) != month || date.Day() != number(day) {
		return false
	}
	r.date = date
	return true
}

// Halves of the day that a date such as "tonight" implies.
const (
	morning = "早上"
	evening = "晚上"
)

func (r *Reading) atTime(half, hours, minutes string) bool {
	hour := number(hours)
	minute := cmp.Or(map[string]int{"一刻": 15, "半": 30, "三刻": 45}[minutes], number(minutes))
	pastMidnight := half == evening && (hour < 5 || hour == 12) || half == "凌晨" && hour == 12 // Of which day?
	switch {
	case hour > 23, minute > 59, (half == "am" || half == "pm") && (hour == 0 || hour > 12), pastMidnight:
		return false
	case half == "am":
		hour %= 12
	case half == "pm", half == "下午", half == "傍晚", half == evening, half == "中午" && hour < 3:
		hour = hour%12 + 12
	}
	r.clock = new(time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute)
	return true
}
