package code

import (
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

// qualifiedName is a name's parts, outermost first. Servers write `(*Server[T]).Run`, `run()` or `Server::run`.
type qualifiedName []string

var (
	// decoration is type arguments, a parameter list after a name, and an accessor's mark.
	decoration = regexp.MustCompile(`\[[^\]]*\]|<(?:[^<>]|<[^<>]*>)*>|\b\(.*\)$|\(\)$|^\((?:get|set)\) `)
	// identifier takes the # of a private member, but not that of `Server#run`.
	identifier = regexp.MustCompile(`(?:\B#)?[\p{L}\p{N}\p{M}_$]+`)
)

func parseName(name string) qualifiedName {
	return identifier.FindAllString(decoration.ReplaceAllString(name, ""), -1)
}

func (n qualifiedName) last() string { return n[len(n)-1] }

func (n qualifiedName) String() string { return text.Elide(strings.Join(n, "."), maxNameLength) }

func (n qualifiedName) endsWith(wanted qualifiedName) bool {
	return len(n) >= len(wanted) && slices.Equal(n[len(n)-len(wanted):], wanted)
}

// inModule is endsWith for a name that may start with its file or its directory, as `math.add` does.
func inModule(file paths.Path, name, wanted qualifiedName) bool {
	stem, _, _ := strings.Cut(file.Name(), ".")
	return slices.Concat(parseName(stem), name).endsWith(wanted) || slices.Concat(parseName(file.Dir().Name()), name).endsWith(wanted)
}

// searchName is as much of a symbol's full name as a search gives.
func searchName(symbol language.Symbol) qualifiedName {
	return slices.Concat(parseName(symbol.Container), parseName(symbol.Name))
}

// isAnonymous is true of what TypeScript calls `<function>` or `describe('add') callback`.
func isAnonymous(symbol language.Symbol) bool {
	return strings.HasPrefix(symbol.Name, "<") || strings.HasSuffix(symbol.Name, ") callback")
}

// walkSymbols visits an outline from the outside in, with each symbol's full name.
func walkSymbols(symbols []language.Symbol, outer qualifiedName, visit func(language.Symbol, qualifiedName)) {
	for _, symbol := range symbols {
		name := slices.Concat(outer, searchName(symbol))
		visit(symbol, name)
		walkSymbols(symbol.Children, name, visit)
	}
}

const maxNameLength = 80

// nameAt heads an answer, so that a column which hit the wrong name shows.
func nameAt(source workspace.Document, at language.Point) string {
	if source.Text != nil {
		if word := position.WordAt(source.Text, at.Position); word != "" {
			return text.Elide(word, maxNameLength)
		}
	}
	return lineAndColumn(source, at)
}

// label is a server's name for a symbol, which can be a whole expression.
func label(symbol language.Symbol) string {
	return text.Elide(text.OneLine(symbol.Name), maxNameLength)
}
