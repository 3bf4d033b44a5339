package code

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

// qualifiedName is a name's parts, outermost first. Servers write `(*Server[T]).Run`, `run()` or `Server::run`.
type qualifiedName []string

var (
	// decoration is type arguments, a parameter list after a name, and an accessor's mark.
	decoration = regexp.MustCompile(`\[[^\]]*\]|<[^>]*>|\b\(.*\)$|^\((?:get|set)\) `)
	// identifier takes the # of a private member, but not that of `Server#run`.
	identifier = regexp.MustCompile(`(?:\B#)?[\p{L}\p{N}\p{M}_$]+`)
)

func parseName(name string) qualifiedName {
	return identifier.FindAllString(decoration.ReplaceAllString(name, ""), -1)
}

func (n qualifiedName) last() string { return n[len(n)-1] }

func (n qualifiedName) endsWith(wanted qualifiedName) bool {
	return len(n) >= len(wanted) && slices.Equal(n[len(n)-len(wanted):], wanted)
}

// walkSymbols visits an outline from the outside in, with each symbol's full name.
func walkSymbols(symbols []language.Symbol, outer qualifiedName, visit func(language.Symbol, qualifiedName)) {
	for _, symbol := range symbols {
		name := slices.Concat(outer, parseName(symbol.Container), parseName(symbol.Name))
		visit(symbol, name)
		walkSymbols(symbol.Children, name, visit)
	}
}

// occurrences are the places in a range where word stands by itself.
func occurrences(source *position.Text, within position.Range, word string) []position.Position {
	content, end := source.String(), source.Offset(within.End)
	var found []position.Position
	for at := source.Offset(within.Start); at < end; at += len(word) {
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

const maxNameLength = 80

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

// wordAt is the name that the character at a place belongs to, if any.
func wordAt(source *position.Text, at position.Position) string {
	before, after := splitLine(source, at)
	if strings.HasPrefix(after, "#") {
		before, after = "#", after[1:]
	}
	if !startsWithWord(after) {
		return ""
	}
	start := len(strings.TrimSuffix(strings.TrimRightFunc(before, isWordRune), "#"))
	return before[start:] + after[:len(after)-len(strings.TrimLeftFunc(after, isWordRune))]
}

// nameAt heads an answer, so that a column which hit the wrong name shows.
func nameAt(source workspace.Document, at language.Point) string {
	if source.Text != nil {
		if word := wordAt(source.Text, at.Position); word != "" {
			return text.Elide(word, maxNameLength)
		}
	}
	return lineAndColumn(source, at)
}

// label is a server's name for a symbol, which can be a whole expression.
func label(symbol language.Symbol) string {
	return text.Elide(text.OneLine(symbol.Name), maxNameLength)
}
