package quickadd

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var wednesday = time.Date(2026, 12, 23, 14, 0, 0, 0, time.UTC)

func describe(typed Typed) string {
	readings, _ := Read(typed, wednesday)
	var lines []string
	for _, r := range readings {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%s|%s|%s|%s|%s", r.Title, r.Due, r.Recurrence, strings.Join(r.Labels, ","), strings.Repeat("!", r.Priority)), "|"))
	}
	return strings.Join(lines, " / ")
}

func TestWhatIsUnderstood(t *testing.T) {
	for text, want := range map[string]string{
		"Call the bank Tomorrow #Money #home !high": "Call the bank|2026-12-24||Money,home|!!!",
		"明天下午3点半给妈妈打电话 #家 ！紧急":                      "给妈妈打电话|2026-12-24T15:30||家|!!!!",
		"Report by friday at 9:30am":                "Report|2026-12-25T09:30",
		"Report next friday":                        "Report|2027-01-01",
		"下周一之前交房租":                                  "交房租|2026-12-28",
		"明天下午3点以前交稿":                                "交稿|2026-12-24T15:00",
		"明天下午三点一刻开会":                                "开会|2026-12-24T15:15",
		"周五十点二十分体检":                                 "体检|2026-12-25T10:20",
		"今晚八点看电影":                                   "看电影|2026-12-23T20:00",
		"明早六点半跑步":                                   "跑步|2026-12-24T06:30",
		"明天中午一点吃饭":                                  "吃饭|2026-12-24T13:00",
		"十二月三十一日年终总结":                               "年终总结|2026-12-31",
		"三天后取快递":                                    "取快递|2026-12-26",
		"每两周浇花":                                     "浇花|2026-12-23|every 2 weeks",
		"每天背单词":                                     "背单词|2026-12-23|daily",
		"明天早一点出门":                                   "早一点出门|2026-12-24",
		"Film tonight at 8:30":                      "Film|2026-12-23T20:30",
		"Film tonight at 8":                         "Film|2026-12-23T20:00",
		"明天前端评审":                                    "前端评审|2026-12-24",
		"下周一交报告":                                    "交报告|2026-12-28",
		"Dentist Jan 5th":                           "Dentist|2027-01-05",
		"Taxes 2027-4-15":                           "Taxes|2027-04-15",
		"3月8日买花":                                    "买花|2027-03-08",
		"Nudge in 2 weeks":                          "Nudge|2027-01-06",
		"Walk at 8am":                               "Walk|2026-12-24T08:00",
		"Stand-up every weekday 09:15":              "Stand-up|2026-12-24T09:15|weekdays",
		"Bins every tuesday":                        "Bins|2026-12-29|weekly",
		"Rent monthly on the 31st":                  "Rent|2026-12-31|monthly on 31",
		"每月15号还信用卡":                                 "还信用卡|2027-01-15|monthly on 15",
		"\ufeff- [ ] Eggs\r\n\r\n2. Milk today\n* ": "Eggs / Milk|2026-12-23",
	} {
		if got := describe(Typed{Text: text}); got != want {
			t.Errorf("%q = %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsUncertainStaysInTheTitle(t *testing.T) {
	for _, text := range []string{
		"Pay on 3/4", "Party feb 30", "Read today's paper", "Learn C# and fix #42", "See https://example.com/a#part",
		"Tomorrow", "Notes from last friday", "Read John 3:16", "整理今天的笔记", "总结3点建议", "提出十点建议", "晚上一点睡觉", "一百二十天后复查", "Write the weekly report", "-5 degrees", "Wow!high",
	} {
		if got := describe(Typed{Text: text}); got != text {
			t.Errorf("%q = %q", text, got)
		}
	}
	if got := describe(Typed{Text: "Watch Black Friday tomorrow", Literal: []string{"tomorrow", "Friday"}}); got != "Watch Black Friday tomorrow" {
		t.Errorf("literal phrases gave %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("- [x] 明天9点 every 2 days #a !low by jan 3, 2027 at 5pm")
	f.Fuzz(func(t *testing.T, text string) {
		readings, _ := Read(Typed{Text: text}, wednesday)
		for _, r := range readings {
			if _, err := Due(r.Due, wednesday); err != nil || r.Title == "" {
				t.Errorf("%q gave %+v", text, r)
			}
		}
	})
}
