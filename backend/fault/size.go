package fault

import "unicode/utf8"

// The size limits that every title and text field shares.
const (
	MaxTitleRunes = 1000
	MaxTextBytes  = 1 << 20
)

// CheckTitle refuses a title past the limit.
func CheckTitle(title string) error {
	if utf8.RuneCountInString(title) > MaxTitleRunes {
		return New(Limit, "A title holds at most 1,000 characters. Shorten it.")
	}
	return nil
}

// CheckText refuses a text field past the limit.
func CheckText(field, text string) error {
	if len(text) > MaxTextBytes {
		return New(Limit, "The field {0} holds at most 1 MiB of text. Shorten it.", field)
	}
	return nil
}
