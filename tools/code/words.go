package code

import (
	"regexp"
	"slices"
	"strings"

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
		if !position.EndsInWord(content[:at]) && !strings.HasSuffix(content[:at], "#") && !position.StartsWithWord(content[at+len(word):]) {
			found = append(found, source.At(at))
		}
		if len(found) > maxCandidates {
			break
		}
	}
	return found
}

// textBefore is as much of the line before a place as is worth reading.
func textBefore(source *position.Text, at position.Position) string {
	const enough = 1000
	before, _ := position.SplitLine(source, at)
	return before[max(0, len(before)-enough):]
}

// closedProse is a whole string or comment. A template is left alone, since it can hold code.
var closedProse = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?\*/|//.*`)

// inProse guesses from its line alone that a place is in a comment or a string.
func inProse(source *position.Text, at position.Position) bool {
	const longestLine = 2000
	if len(source.Line(at.Line)) > longestLine {
		return false
	}
	before, after := position.SplitLine(source, at)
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
