package goalfile

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	lineBreak     = regexp.MustCompile(`\r\n|\r|\n`)
	wideBulletGap = regexp.MustCompile(`(?m)^[ \t]*(?:[-*+]|[0-9]+[.)])([\x{A0}\x{3000}])`)
)

// withPlainBulletGaps lets goldmark see an item whose bullet is followed by a
// no-break or ideographic space, as pasting or a Chinese keyboard leaves it. The
// gap's first byte becomes a space, so offsets and indentation stay the same.
func withPlainBulletGaps(markdown string) []byte {
	plain := []byte(markdown)
	for _, found := range wideBulletGap.FindAllStringSubmatchIndex(markdown, -1) {
		plain[found[2]] = ' '
	}
	return plain
}

// withoutLoneCR turns old Mac line ends, which goldmark does not know, into
// LF. Offsets stay the same.
func withoutLoneCR(source string) string {
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(source)
}

func lineStart(s string, at int) int {
	return strings.LastIndexByte(s[:at], '\n') + 1
}

// lineEnd is the offset after the line break that follows at.
func lineEnd(s string, at int) int {
	if found := lineBreak.FindStringIndex(s[at:]); found != nil {
		return at + found[1]
	}
	return len(s)
}

// lineBreakNear returns the line end in use at an offset, for a new line to copy.
func lineBreakNear(s string, at int) string {
	for _, from := range []int{at, 0} {
		if found := lineBreak.FindString(s[from:]); found != "" {
			return found
		}
	}
	return "\n"
}

func endsLine(s string) bool {
	return strings.HasSuffix(s, "\n") || strings.HasSuffix(s, "\r")
}

// skipSpace may start within a wide space; see withPlainBulletGaps.
func skipSpace(s string, at int) int {
	if at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return len(s) - len(strings.TrimLeftFunc(s[at:], unicode.IsSpace))
}
