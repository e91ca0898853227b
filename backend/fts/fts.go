// Package fts prepares text for SQLite's FTS5 with the unicode61 tokenizer.
// That tokenizer reads a run of Chinese as one word, so each character is indexed
// alone and a Chinese word is looked up as a phrase.
package fts

import (
	"strings"
	"unicode"
)

// Document returns the form of the texts to store in the index.
func Document(texts ...string) string {
	var spaced strings.Builder
	for _, text := range texts {
		for _, r := range text {
			if unspaced(r) {
				spaced.WriteString(" " + string(r) + " ")
			} else {
				spaced.WriteRune(r)
			}
		}
		spaced.WriteByte('\n')
	}
	return strings.TrimSpace(spaced.String())
}

// Query returns a MATCH argument that needs every word, each as a prefix.
// It is "" when the text has no word, which MATCH would refuse.
func Query(text string) string { return strings.Join(phrases(text), " ") }

// AnyWord is like Query but needs only one of the words; order the rows by rank.
func AnyWord(text string) string { return strings.Join(phrases(text), " OR ") }

// phrases keeps only letters and digits, so nothing typed can act as query syntax.
func phrases(text string) []string {
	var quoted []string
	for _, word := range strings.FieldsFunc(text, isSeparator) {
		quoted = append(quoted, `"`+Document(word)+`"*`)
	}
	return quoted
}

func isSeparator(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
