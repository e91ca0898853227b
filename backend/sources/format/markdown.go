package format

import (
	"regexp"
	"strings"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/i18n"
)

const hashTag = `#(\pL[\pL\pN_/-]*)`

var (
	bullet      = regexp.MustCompile(`^(?:(?:[-*+]|\d{1,9}[.)])[\s\x{a0}\x{3000}]+)+`)
	checkbox    = regexp.MustCompile(`^\[(.?)\]([^(\[:].*|)$`)
	heading     = regexp.MustCompile(`^(#{1,6})\s+(.*?)[\s#]*$`)
	fenceMark   = regexp.MustCompile("^(`{3,})[^`]*$|^(~{3,})")
	inlineDue   = regexp.MustCompile(`(?:📅\s*|\bdue:\s?)(\d{4}-\d\d-\d\d\S*)`)
	inlineLink  = regexp.MustCompile(`\]\((https?://[^\s)]+)\)`)
	inlineTag   = regexp.MustCompile(`(?:^|\s)` + hashTag)
	closingTags = regexp.MustCompile(`(?:\s+` + hashTag + `)+$`)
	frontMatter = regexp.MustCompile(`^[\w-]+:(\s|$)`)
)

// markdownReader goes line by line, not through a Markdown parser: that needs no
// tree of the whole file, and it finds checkboxes however unevenly they are
// indented, where CommonMark would fold them into the paragraph above.
type markdownReader struct {
	*reader
	section  string
	parents  []outlineItem
	current  *draft
	body     strings.Builder
	inList   bool
	afterGap bool
	// closer ends the front matter, code block or comment opened on line opened.
	closer string
	opened int
	ruled  bool // The first line is ---.
}

type outlineItem struct{ indent, line int }

func (r *reader) readMarkdown() error {
	r.summary.Kind = Markdown
	m := &markdownReader{reader: r}
	if err := r.eachLine(m.line); err != nil {
		return err
	}
	if err := m.flush(); err != nil {
		return err
	}
	if m.closer != "" {
		r.warn(m.opened, i18n.T("The block that starts here is never closed by {0}, so no task after it is read.", m.closer))
	}
	if r.summary.Tasks == 0 && r.summary.ProblemCount == 0 {
		return fault.New(fault.Invalid, "{0} has no checkboxes. Expected list items such as “- [ ] Buy milk”.", r.file.Name)
	}
	return nil
}

func (m *markdownReader) line(number int, raw string) error {
	indent, text := splitIndent(raw)
	if m.hidden(number, text) {
		if m.current != nil && m.closer != "-->" && indent > m.parents[len(m.parents)-1].indent {
			m.describe(text)
		}
		return nil
	}
	afterGap := m.afterGap
	if m.afterGap = text == ""; m.afterGap {
		m.describe("")
		return nil
	}
	marker := bullet.FindString(text)
	box := checkbox.FindStringSubmatch(text[len(marker):])
	if marker == "" || box == nil {
		return m.prose(indent, text, marker != "", afterGap)
	}
	if !m.inList && afterGap && indent >= 4 {
		m.afterGap = true
		m.skip(number, i18n.T("This checkbox is indented as a code block. Remove the indent to import it."))
		return nil
	}
	return m.task(number, indent, box[1], box[2])
}

// hidden reports whether a line is front matter, code or a comment.
func (m *markdownReader) hidden(number int, text string) bool {
	switch {
	case m.closer == "-->":
		if strings.Contains(text, m.closer) {
			m.closer = ""
		}
	case m.closer != "":
		if strings.HasPrefix(text, m.closer) && strings.Trim(text, m.closer[:1]) == "" {
			m.closer = ""
		}
	case number == 1 && text == "---":
		m.ruled = true
	case number == 2 && m.ruled && frontMatter.MatchString(text):
		m.closer, m.opened = "---", 1
	case strings.HasPrefix(text, "<!--"):
		if !strings.Contains(text, "-->") {
			m.closer, m.opened = "-->", number
		}
	default:
		fence := fenceMark.FindStringSubmatch(text)
		if fence == nil {
			return false
		}
		m.closer, m.opened = fence[1]+fence[2], number
	}
	return true
}

// prose takes a line that is no task: a description, a heading or other text.
func (m *markdownReader) prose(indent int, text string, isItem, afterGap bool) error {
	title := heading.FindStringSubmatch(text)
	if m.current != nil && (indent > m.parents[len(m.parents)-1].indent || !isItem && !afterGap && title == nil) {
		m.describe(strings.TrimPrefix(text, `\`))
		return nil
	}
	m.outdent(indent)
	m.inList = isItem || m.inList && indent > 0
	if title != nil {
		m.section = ""
		if _, isState := stateOf(title[2]); len(title[1]) > 1 && !isState {
			m.section = title[2]
		}
	}
	return m.flush()
}

func (m *markdownReader) task(number, indent int, mark, title string) error {
	if err := m.flush(); err != nil {
		return err
	}
	m.inList = true
	m.outdent(indent)
	d := &draft{Task: Task{Line: number, Title: strings.TrimSpace(title), Labels: []string{m.section}}}
	switch mark {
	case " ", "\u00a0", "\u3000":
	case "x", "X":
		d.State = Done
	default:
		m.skip(number, i18n.T("[{0}] is not a checkbox. Write [ ] or [x] to import this item.", excerpt(mark)))
		return nil
	}
	if due := inlineDue.FindStringSubmatch(d.Title); due != nil {
		d.Title = strings.TrimSpace(strings.Replace(d.Title, due[0], "", 1))
		m.setDue(d, due[1], "")
	}
	for _, tag := range inlineTag.FindAllStringSubmatch(d.Title, -1) {
		d.Labels = append(d.Labels, tag[1])
	}
	d.Title = closingTags.ReplaceAllString(d.Title, "") // A tag within the sentence is one of its words.
	if inner := strings.TrimSuffix(strings.TrimPrefix(d.Title, "~~"), "~~"); d.State == Done && len(inner) == len(d.Title)-4 {
		d.Title, d.State = closingTags.ReplaceAllString(inner, ""), Dropped
	}
	if link := inlineLink.FindStringSubmatch(d.Title); link != nil {
		d.Link = link[1]
	}
	if len(m.parents) > 0 {
		d.parentLine = m.parents[len(m.parents)-1].line
	}
	m.current, m.parents = d, append(m.parents, outlineItem{indent, number})
	return nil
}

func (m *markdownReader) outdent(indent int) {
	for len(m.parents) > 0 && m.parents[len(m.parents)-1].indent >= indent {
		m.parents = m.parents[:len(m.parents)-1]
	}
}

func (m *markdownReader) describe(text string) {
	if m.current != nil && m.body.Len() <= 2*fault.MaxTextBytes {
		m.body.WriteString(text + "\n")
	}
}

func (m *markdownReader) flush() error {
	d := m.current
	if d == nil {
		return nil
	}
	d.Description, m.current = m.body.String(), nil
	m.body.Reset()
	return m.emit(d)
}

// splitIndent measures a line's indent. Quotation marks count for nothing.
func splitIndent(line string) (indent int, text string) {
	for i, c := range line {
		switch c {
		case ' ', '\u00a0':
			indent++
		case '\u3000':
			indent += 2
		case '\t':
			indent += 4 - indent%4
		case '>':
		default:
			return indent, strings.TrimSpace(line[i:])
		}
	}
	return 0, ""
}
