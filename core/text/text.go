// Package text has the small pieces of wording that answers share.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count is a number with its noun: "1 error", "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Elide cuts s to at most limit characters, and marks the cut.
func Elide(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:max(limit-1, 0)]) + "…"
}

// ElideMiddle is Elide for text whose end matters too.
func ElideMiddle(s string, limit int) string {
	characters := []rune(s)
	if len(characters) <= limit {
		return s
	}
	return Elide(s, limit/2) + string(characters[len(characters)-limit/2:])
}

// OneLine joins lines and drops control characters, for text that goes into a label or a row.
func OneLine(s string) string {
	isGap := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}
	return strings.Join(strings.FieldsFunc(s, isGap), " ")
}

// List names the first few items and counts the rest.
func List(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}
