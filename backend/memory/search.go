package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/fts"
	"github.com/cairn-app/cairn/backend/i18n"
	"github.com/cairn-app/cairn/backend/store"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
	excerptLength   = 600 // In characters.
)

// Query selects a page of memory.
type Query struct {
	Query  string `json:"query,omitempty" jsonschema:"Words to find. Without any, the newest entries come first."`
	Kind   Kind   `json:"kind,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty" jsonschema:"50 by default, 200 at most."`
}

// Hit is an entry in a list.
type Hit struct {
	Entry
	Cut bool `json:"cut" jsonschema:"The text is an excerpt; memory.get has it whole."`
}

// Page is part of a list.
type Page struct {
	Entries []Hit      `json:"entries"`
	Total   int64      `json:"total"`
	Problem *i18n.Text `json:"problem,omitempty" jsonschema:"Why some or all of the notes folder was not read."`
}

// search finds the entries with every word, or failing that with any, best first.
func search(tx *store.Tx, q Query) (Page, error) {
	if err := fault.CheckTitle(q.Query); err != nil {
		return Page{}, fault.New(fault.Limit, "A search holds at most 1,000 characters. Use a few words.")
	}
	if strings.TrimSpace(q.Query) == "" {
		return readPage(tx.Model(&Entry{}).Where(visible), "updated_at DESC, id DESC", q)
	}
	var page Page
	for _, match := range []string{fts.Query(q.Query), fts.AnyWord(withPairs(q.Query))} {
		if match == "" || page.Total > 0 {
			break
		}
		// CROSS JOIN makes SQLite start from the index. A word in the title counts threefold.
		rows := tx.Table("memory_index").Joins("CROSS JOIN memories ON memories.id = memory_index.rowid").Where("memory_index MATCH ?", match)
		var err error
		if page, err = readPage(rows, "bm25(memory_index, 3, 1), id DESC", q); err != nil {
			return page, err
		}
	}
	return page, nil
}

func readPage(rows *gorm.DB, order string, q Query) (page Page, err error) {
	if q.Kind != "" {
		rows = rows.Where("kind = ?", q.Kind)
	}
	if q.Limit <= 0 {
		q.Limit = defaultPageSize
	}
	rows = rows.Session(&gorm.Session{})
	if err := rows.Count(&page.Total).Error; err != nil {
		return page, err
	}
	var entries []Entry
	err = rows.Select("memories.*").Order(order).Offset(max(q.Offset, 0)).Limit(min(q.Limit, maxPageSize)).Find(&entries).Error
	for _, entry := range entries {
		hit := Hit{Entry: entry}
		hit.Text = Excerpt(entry.Text, q.Query, excerptLength)
		hit.Cut = hit.Text != entry.Text
		page.Entries = append(page.Entries, hit)
	}
	return page, err
}

// withPairs adds each pair of neighbouring Chinese characters as a word. A Chinese
// question has no spaces, and most of its words are such pairs.
func withPairs(query string) string {
	words, runes := []string{query}, []rune(query)
	for i := 1; i < len(runes); i++ {
		if unicode.Is(unicode.Han, runes[i-1]) && unicode.Is(unicode.Han, runes[i]) {
			words = append(words, string(runes[i-1:i+1]))
		}
	}
	return strings.Join(words, " ")
}

// Excerpt returns up to length characters of text, from shortly before the longest
// word of the query that it holds. An ellipsis marks each cut.
func Excerpt(text, query string, length int) string {
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	runes, start := []rune(text), 0
	lowered, words := strings.ToLower(text), strings.Fields(strings.ToLower(withPairs(query)))
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words {
		if before, _, found := strings.Cut(lowered, word); found {
			start = min(max(utf8.RuneCountInString(before)-length/4, 0), len(runes)-length)
			break
		}
	}
	excerpt := string(runes[start : start+length])
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if start+length < len(runes) {
		excerpt += "…"
	}
	return excerpt
}
