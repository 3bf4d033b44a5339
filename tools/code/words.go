package code

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbridge/core/position"
)

// occurrences are the first places in a range where word stands by itself.
func occurrences(source *position.Text, within position.Range, word string) []position.Position {
	content, end := source.String(), source.Offset(within.End)
	var found []position.Position
	for at := source.Offset(within.Start); at < end && word != ""; at += len(word) {
		next := strings.Index(content[at:end], word)
		if next < 0 {
			break
		}
		at += next
		if !endsInWord(content[:at]) && !strings.HasSuffix(content[:at], "#") && !startsWithWord(content[at+len(word):]) {
			found = append(found, source.At(at))
		}
		if len(found) > maxCandidates {
			break
		}
	}
	return found
}

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

func startsWithWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

func endsInWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isWordRune(r)
}

// splitLine is the line at a place, before and from that place.
func splitLine(source *position.Text, at position.Position) (before, after string) {
	before = source.Slice(position.Range{Start: position.Position{Line: at.Line}, End: at})
	return before, source.Line(at.Line)[len(before):]
}

// textBefore is as much of the line before a place as is worth reading.
func textBefore(source *position.Text, at position.Position) string {
	const enough = 1000
	before, _ := splitLine(source, at)
	return before[max(0, len(before)-enough):]
}

// wordStart is the start of the name at a place, with the # of a private one.
func wordStart(source *position.Text, at position.Position) position.Position {
	before, after := splitLine(source, at)
	if !startsWithWord(after) {
		return at
	}
	return source.At(source.Offset(at) - len(before) + len(strings.TrimSuffix(strings.TrimRightFunc(before, isWordRune), "#")))
}

// wordAt is the name that the character at a place belongs to, if any.
func wordAt(source *position.Text, at position.Position) string {
	_, line := splitLine(source, wordStart(source, at))
	if name := strings.TrimPrefix(line, "#"); startsWithWord(name) {
		return line[:len(line)-len(strings.TrimLeftFunc(name, isWordRune))]
	}
	return ""
}

// closedProse is a whole string or comment. A template is left alone, since it can hold code.
var closedProse = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|//.*`)

// inProse guesses from its line alone that a place is in a comment or a string.
func inProse(source *position.Text, at position.Position) bool {
	const longestLine = 2000
	if len(source.Line(at.Line)) > longestLine {
		return false
	}
	before, after := splitLine(source, at)
	if start := strings.TrimSpace(before) + " "; strings.HasPrefix(start, "* ") && !strings.ContainsAny(after, "{;") || strings.HasPrefix(start, "# ") {
		return true
	}
	return slices.ContainsFunc(closedProse.FindAllStringIndex(before+after, -1), func(span []int) bool {
		return span[0] < len(before) && len(before) < span[1] && !strings.Contains(before[span[0]:], "{")
	})
}

// nameIn is where a declaration gives its name, or else its start. The source may be nil.
func nameIn(source *position.Text, declaration position.Range, name string) position.Position {
	if source == nil {
		return declaration.Start
	}
	found := occurrences(source, declaration, name)
	// A decorator's arguments and a comment can come first.
	for _, at := range found {
		before := textBefore(source, at)
		if !inProse(source, at) && (!strings.Contains(before, "@") || strings.Count(before, "(") == strings.Count(before, ")")) {
			return at
		}
	}
	if len(found) > 0 {
		return found[0]
	}
	return declaration.Start
}

// lineRange is whole lines, by their indexes.
func lineRange(first, last int) position.Range {
	return position.Range{Start: position.Position{Line: first}, End: position.Position{Line: last + 1}}
}
