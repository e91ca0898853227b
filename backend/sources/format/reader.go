package format

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/i18n"
)

// reader holds what every format shares: cleaning, limits, keys and problems.
type reader struct {
	file    File
	opts    Options
	yield   func(Task) error
	summary Summary

	tasks   []seenTask
	byID    map[string]int   // Ids and aliases, to an index in tasks.
	byTitle map[string]named // By digest of the title.
	links   []link
}

type seenTask struct {
	key, title string // The title's digest.
	line       int
}

type named struct{ first, count int }

// draft is a task as a format's reader found it.
type draft struct {
	Task
	id    string // The source's own id, if it has one.
	alias string // A second name that other records may use for it.
	// References to other records, by id, alias or title.
	waitsFor, blocks, parents []string
	// parentLine is the line of the task that this one is indented under.
	parentLine int
}

func newReader(file File, opts Options, yield func(Task) error) *reader {
	return &reader{file: file, opts: opts, yield: yield, byID: map[string]int{}, byTitle: map[string]named{}}
}

// warn reports a field of a record that is imported all the same.
func (r *reader) warn(line int, message i18n.Text) { r.report(Problem{Line: line, Message: message}) }

// skip reports a record that is left out.
func (r *reader) skip(line int, message i18n.Text) {
	r.summary.Skipped++
	r.report(Problem{Line: line, Skipped: true, Message: message})
}

func (r *reader) report(p Problem) {
	r.summary.ProblemCount++
	listed := r.summary.Problems
	if len(listed) < MaxProblems {
		r.summary.Problems = append(listed, p)
	} else if p.Skipped && r.summary.Skipped <= MaxProblems {
		// A lost record matters more than a lost field.
		listed[slices.IndexFunc(listed, func(p Problem) bool { return !p.Skipped })] = p
	}
}

// unreadable reports an optional field, and keeps its text in the task's notes.
func (r *reader) unreadable(d *draft, field, value string) {
	r.warn(d.Line, i18n.T("The {0} value “{1}” could not be read. The task is imported with it in its notes.", field, excerpt(value)))
	d.note(field + ": " + value)
}

func (d *draft) note(text string) { d.Notes = paragraphs(d.Notes, text) }

func paragraphs(first, second string) string {
	first, second = strings.TrimSpace(first), strings.TrimSpace(second)
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// emit cleans a draft, gives it its key and passes it on.
func (r *reader) emit(d *draft) error {
	if !d.validUTF8() {
		return r.notUTF8(d.Line)
	}
	if d.Title = oneLine(d.Title); d.Title == "" {
		r.skip(d.Line, i18n.T("This record has no title."))
		return nil
	}
	if len(r.tasks) == MaxTasks {
		return fault.New(fault.Limit, "{0} holds more than the limit of {1} tasks for an import. Split it and import the parts.", r.file.Name, MaxTasks)
	}
	if !r.identify(d) {
		return nil
	}
	r.tidy(d)
	r.remember(d)
	r.summary.Tasks++
	return r.yield(d.Task)
}

func (d *draft) validUTF8() bool {
	texts := append([]string{d.id, d.Title, d.Description, d.Notes, d.Objective, d.Link}, d.Labels...)
	return !slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) })
}

// identify sets the key, and reports false for a repeat of an earlier record.
func (r *reader) identify(d *draft) bool {
	title := digest(d.Title)
	same := r.byTitle[title]
	d.id = oneLine(d.id)
	if earlier, taken := r.byID[d.id]; taken {
		if first := r.tasks[earlier]; first.title == title && d.Global {
			r.skip(d.Line, i18n.T("This record repeats the one on line {0}.", first.line))
			return false
		}
		r.warn(d.Line, i18n.T("The id {0} is also used on line {1}. This task is known by its title instead.", excerpt(d.id), r.tasks[earlier].line))
		d.id = ""
	}
	if d.id == "" {
		d.Key, d.Global = title+"#"+strconv.Itoa(same.count), false
	} else {
		d.Key = "id:" + d.id
		r.byID[d.id] = len(r.tasks)
	}
	if _, taken := r.byID[d.alias]; d.alias != "" && !taken {
		r.byID[strings.Clone(d.alias)] = len(r.tasks)
	}
	if same.count == 0 {
		same.first = len(r.tasks)
	}
	same.count++
	r.byTitle[title] = same
	r.tasks = append(r.tasks, seenTask{key: d.Key, title: title, line: d.Line})
	return true
}

// tidy brings every field within a card's limits, saying what it had to cut.
func (r *reader) tidy(d *draft) {
	d.State = cmp.Or(d.State, Open)
	if utf8.RuneCountInString(d.Title) > fault.MaxTitleRunes {
		r.warn(d.Line, i18n.T("The title is longer than 1,000 characters. It is shortened, and kept whole in the description."))
		d.Description = paragraphs(d.Title, d.Description)
		d.Title = string([]rune(d.Title[:min(len(d.Title), 4*fault.MaxTitleRunes)])[:fault.MaxTitleRunes-1]) + "…"
	}
	if d.Link = strings.TrimSpace(d.Link); d.Link != "" && !isWebLink(d.Link) {
		r.unreadable(d, "link", d.Link)
		d.Link = ""
	}
	d.Checklist = slices.DeleteFunc(d.Checklist, func(item Item) bool { return oneLine(item.Text) == "" })
	if len(d.Checklist) > maxListItems || len(d.Plan) > maxListItems {
		r.warn(d.Line, i18n.T("A list has more than 200 items. The rest are kept in the notes."))
		kept, steps := min(len(d.Checklist), maxListItems), min(len(d.Plan), maxListItems)
		d.note(ChecklistText(d.Checklist[kept:]))
		d.note(strings.Join(d.Plan[steps:], "\n"))
		d.Checklist, d.Plan = d.Checklist[:kept], d.Plan[:steps]
	}
	for i := range d.Checklist {
		d.Checklist[i].Text = r.withinLimit(d.Line, oneLine(d.Checklist[i].Text))
	}
	for _, text := range []*string{&d.Description, &d.Notes, &d.Objective} {
		*text = r.withinLimit(d.Line, cleanText(*text))
	}
	var labels []string
	seen := map[string]bool{"": true}
	for _, label := range d.Labels {
		if label = oneLine(label); !seen[label] {
			seen[label] = true
			labels = append(labels, label)
		}
	}
	d.Labels = labels
}

func (r *reader) withinLimit(line int, text string) string {
	if len(text) <= fault.MaxTextBytes {
		return text
	}
	r.warn(line, i18n.T("A text is longer than 1 MiB. Only its first 1 MiB is imported."))
	return strings.ToValidUTF8(text[:fault.MaxTextBytes], "")
}

func isWebLink(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// cleanText drops control characters, which would act on a terminal, and
// composes accents so that a title is the same however it was saved.
func cleanText(s string) string {
	if strings.Contains(s, "\x1b") {
		s = colourCode.ReplaceAllString(s, "")
	}
	s = strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' || c == '\uFEFF' {
			return -1
		}
		return c
	}, s)
	return norm.NFC.String(strings.TrimSpace(s))
}

func oneLine(s string) string { return strings.Join(strings.Fields(cleanText(s)), " ") }

// excerpt shortens a value for a message.
func excerpt(s string) string {
	runes := []rune(oneLine(strings.ToValidUTF8(s[:min(len(s), 400)], "")))
	if len(runes) > 80 {
		return string(runes[:79]) + "…"
	}
	return string(runes)
}

func digest(title string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(title)))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
