package format

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// keyword reduces a column name, key or value to its letters and digits, so that
// "Due date", "due_date" and "ＤｕｅＤａｔｅ" are one word.
func keyword(s string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFKC.String(s))
}

// stateOf reads the words that trackers and people use for a state.
func stateOf(word string) (State, bool) {
	switch keyword(word) {
	case "todo", "open", "opened", "new", "pending", "waiting", "backlog", "triage", "ready", "planned", "notstarted",
		"unstarted", "needsaction", "reopened", "incomplete", "notdone", "selectedfordevelopment", "awaitingapproval",
		"deferred", "pinned", "later", "someday", "next", "offen",
		"待办", "待处理", "未开始", "未完成", "新建", "打开", "开放", "计划中":
		return Open, true
	case "inprogress", "inprocess", "doing", "started", "active", "wip", "ongoing", "inreview", "review", "testing", "hooked",
		"进行中", "处理中", "正在进行", "已开始":
		return Started, true
	case "blocked", "onhold", "stuck", "阻塞", "已阻塞", "受阻", "暂停":
		return Blocked, true
	case "done", "complete", "completed", "closed", "finished", "resolved", "fixed", "shipped", "released", "erledigt",
		"完成", "已完成", "已解决", "已关闭", "关闭", "已办":
		return Done, true
	case "cancelled", "canceled", "rejected", "deleted", "archived", "dropped", "abandoned", "declined", "duplicate",
		"wontdo", "wontfix", "notplanned", "obsolete", "invalid", "cannotreproduce", "tombstone",
		"取消", "已取消", "已拒绝", "已删除", "已归档", "放弃", "已放弃":
		return Dropped, true
	}
	return "", false
}

// tickOf reads a cell that says yes or no.
func tickOf(cell string) (ticked, ok bool) {
	if strings.ContainsAny(cell, "✓✔✅☑√") {
		return true, true
	} else if percent, ok := strings.CutSuffix(cell, "%"); ok {
		return strings.TrimSpace(percent) == "100", true
	}
	switch keyword(wholeNumber(cell)) {
	case "x", "y", "yes", "true", "1", "checked", "wahr", "ja", "vrai", "oui", "是":
		return true, true
	case "", "n", "no", "false", "0", "unchecked", "falsch", "nein", "faux", "non", "否":
		return false, true
	}
	return false, false
}

// priorityOf reads a priority in words, or as a number where 1 is the highest
// in ordinary use and 0 is kept for emergencies.
func priorityOf(word string) (Priority, bool) {
	switch keyword(wholeNumber(word)) {
	case "", "none", "nopriority", "无":
		return "", true
	case "urgent", "highest", "critical", "blocker", "veryhigh", "p0", "0", "紧急", "最高":
		return Urgent, true
	case "high", "h", "a", "major", "important", "p1", "1", "高", "重要":
		return High, true
	case "medium", "med", "m", "b", "normal", "p2", "2", "中", "普通", "一般":
		return Medium, true
	case "low", "l", "c", "lowest", "verylow", "minor", "trivial", "p3", "p4", "3", "4", "5", "低", "最低":
		return Low, true
	}
	return "", false
}

func (r *reader) setPriority(d *draft, value string) {
	var ok bool
	if d.Priority, ok = priorityOf(value); !ok {
		r.unreadable(d, "priority", value)
	}
}

// wholeNumber reads 12.0 and １２ as 12, and leaves any other text as it is.
func wholeNumber(s string) string {
	if digits := strings.TrimSuffix(norm.NFKC.String(s), ".0"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		return digits
	}
	return s
}

func splitList(s string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(s, func(c rune) bool { return strings.ContainsRune(",;\n，；、", c) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

var listLine = regexp.MustCompile(`^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(?:\[([ xX])\]\s+)?(.*)$`)

// checklistOf reads one item a line, with or without bullets and boxes.
func checklistOf(text string) []Item {
	var items []Item
	for line := range strings.SplitSeq(text, "\n") {
		if m := listLine.FindStringSubmatch(line); m != nil && strings.TrimSpace(m[2]) != "" {
			items = append(items, Item{Text: m[2], Done: strings.EqualFold(m[1], "x")})
		}
	}
	return items
}

// ChecklistText writes items the way that a table cell's checklist is read.
func ChecklistText(items []Item) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "[ ] " + item.Text
		if item.Done {
			lines[i] = "[x] " + item.Text
		}
	}
	return strings.Join(lines, "\n")
}

// GuardCell keeps a spreadsheet from reading a cell as a formula, by the leading
// apostrophe that spreadsheets take to mean text. Reading a table undoes it.
func GuardCell(cell string) string {
	if startsFormula(cell) {
		return "'" + cell
	}
	return cell
}

func unguardCell(cell string) string {
	if startsFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

func startsFormula(cell string) bool {
	first := strings.IndexFunc(cell, func(c rune) bool { return c != '\'' && !unicode.IsSpace(c) && !unicode.IsControl(c) })
	return first >= 0 && strings.IndexAny(cell[first:], "=+-@＝＋－＠") == 0
}
