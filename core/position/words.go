package position

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

// StartsWithWord reports whether the first character can be part of a name.
func StartsWithWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

// EndsInWord reports whether the last character can be part of a name.
func EndsInWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isWordRune(r)
}

// SplitLine is the line at a place, before and from that place.
func SplitLine(source *Text, at Position) (before, after string) {
	before = source.Slice(Range{Start: Position{Line: at.Line}, End: at})
	return before, source.Line(at.Line)[len(before):]
}

// WordStart is the start of the name at a place, with the # of a private one.
func WordStart(source *Text, at Position) Position {
	before, after := SplitLine(source, at)
	if !StartsWithWord(after) {
		return at
	}
	return source.At(source.Offset(at) - len(before) + len(strings.TrimSuffix(strings.TrimRightFunc(before, isWordRune), "#")))
}

// WordAt is the name that the character at a place belongs to, if any.
func WordAt(source *Text, at Position) string {
	_, line := SplitLine(source, WordStart(source, at))
	if name := strings.TrimPrefix(line, "#"); StartsWithWord(name) {
		return line[:len(line)-len(strings.TrimLeftFunc(name, isWordRune))]
	}
	return ""
}

// IndentOf is the spaces and tabs that start a line.
func IndentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
