package code

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const (
	matchesPerPage = 50
	// serverLimit is where gopls cuts its list. Others cut later, and none says so.
	serverLimit = 100
)

type searchSymbolsArgs struct {
	Query  string `json:"query" min:"1"`
	Path   string `json:"path,omitempty"`
	Offset int    `json:"offset,omitempty" min:"0"`
}

func (args searchSymbolsArgs) NamedPaths() []string { return []string{args.Path} }

var searchSymbols = tool.Define(tool.Spec{
	Name:        "search_symbols",
	Description: "Find declarations by part of their name, best match first.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args searchSymbolsArgs) (string, error) {
	w, scope := call.Workspace, paths.Path{}
	var err error
	if args.Path != "" {
		if scope, _, err = w.Resolve(ctx, args.Path); err != nil {
			return "", err
		}
	}
	found, err := searchUnder(ctx, w, scope, args.Query)
	if err != nil {
		return "", err
	}
	ranked := rankSymbols(w, found, args.Query)
	if len(ranked) == 0 {
		return "No declaration matches", nil
	}
	shown, more := page(ranked, args.Offset, matchesPerPage)
	if len(ranked) >= serverLimit {
		more += "\n[Language servers cut long lists, so a longer query may find others.]"
	}
	rows, err := listSymbols(ctx, w, shown)
	return rows + more, err
})

// rankSymbols puts the closest matches first. It keeps a dependency's symbol only if that has the very name,
// and none of the workspace's own has the name in it.
func rankSymbols(w *workspace.Workspace, found []language.Symbol, query string) []language.Symbol {
	type match struct {
		language.Symbol
		rank int
	}
	wanted := parseName(query)
	if len(wanted) == 0 {
		wanted = qualifiedName{query}
	}
	lower, isDependency := strings.ToLower(wanted.last()), memoize(w.IsDependency)
	const foreignRank = 4
	var matches, foreign []match
	for _, symbol := range found {
		name := append(qualifiedName{""}, searchName(symbol)...)
		last, exact := strings.ToLower(name.last()), name.endsWith(wanted)
		if !isDependency(symbol.File) {
			tests := []bool{exact, last == lower, strings.HasPrefix(last, lower), strings.Contains(last, lower), foreignRank: false, true}
			matches = append(matches, match{symbol, slices.Index(tests, true)})
		} else if exact {
			foreign = append(foreign, match{symbol, foreignRank})
		}
	}
	if !slices.ContainsFunc(matches, func(m match) bool { return m.rank < foreignRank }) {
		matches = append(matches, foreign...)
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, comparePoints(a.Point(), b.Point())) })
	ranked := make([]language.Symbol, len(matches))
	for i, m := range matches {
		ranked[i] = m.Symbol
	}
	return slices.CompactFunc(ranked, func(a, b language.Symbol) bool { return a.Point() == b.Point() })
}

// displayName is a search result's name in a form that finds it again.
func displayName(w *workspace.Workspace, symbol language.Symbol) string {
	name, container := parseName(symbol.Name), parseName(symbol.Container)
	if len(name) == 0 {
		return label(symbol)
	}
	// The container that gopls gives is a package's path.
	if len(name) == 1 && len(container) > 0 && (symbol.File.Ext() != ".go" || w.IsDependency(symbol.File)) {
		name = qualifiedName{container.last(), name.last()}
	}
	return name.String()
}

// listSymbols groups by file, in the order of each file's best match.
func listSymbols(ctx context.Context, w *workspace.Workspace, symbols []language.Symbol) (string, error) {
	files := make([]paths.Path, len(symbols))
	for i, symbol := range symbols {
		files[i] = symbol.File
	}
	sources, err := w.Sources(ctx, files)
	var rows []string
	for _, file := range paths.Unique(files) {
		rows = append(rows, w.Name(file))
		for _, symbol := range filter(symbols, func(symbol language.Symbol) bool { return symbol.File == file }) {
			at := symbol.Point()
			if name := parseName(symbol.Name); len(name) > 0 {
				at.Position = nameIn(sources[file].Text, symbol.Range, name.last())
			}
			rows = append(rows, fmt.Sprintf("%s %s %s", lineAndColumn(sources[file], at), symbol.Kind, displayName(w, symbol)))
		}
	}
	return strings.Join(rows, "\n"), err
}
