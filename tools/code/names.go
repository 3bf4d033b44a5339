package code

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbridge/core/language"
	"deskbridge/core/position"
)

// qualifiedName is a name's parts, outermost first. Servers write `(*Server[T]).Run`, `run()` or `Server::run`.
type qualifiedName []string

var (
	// decoration is type arguments, a parameter list after a name, and an accessor's mark.
	decoration = regexp.MustCompile(`\[[^\]]*\]|<[^>]*>|\b\(.*\)$|^\((?:get|set)\) `)
	identifier = regexp.MustCompile(`[\p{L}\p{N}\p{M}_$]+`)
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
	continues := func(r rune) bool { return r == '_' || r == '$' || unicode.In(r, unicode.L, unicode.N, unicode.M) }
	var found []position.Position
	for at := source.Offset(within.Start); at < end; at += len(word) {
		next := strings.Index(content[at:end], word)
		if next < 0 {
			break
		}
		at += next
		before, _ := utf8.DecodeLastRuneInString(content[:at])
		after, _ := utf8.DecodeRuneInString(content[at+len(word):])
		if !continues(before) && !continues(after) {
			found = append(found, source.At(at))
		}
		if len(found) > maxCandidates {
			break
		}
	}
	return found
}
