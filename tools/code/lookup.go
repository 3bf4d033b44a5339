package code

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const maxCandidates = 40

// findSymbol finds the one symbol that a target names, or lists the candidates.
func findSymbol(ctx context.Context, w *workspace.Workspace, t target) (language.Point, error) {
	wanted := parseName(t.Symbol)
	if len(wanted) == 0 {
		return language.Point{}, fmt.Errorf("%q is not a symbol's name", t.Symbol)
	}
	scope, kind := paths.Path{}, workspace.Directory
	var err error
	if t.Path != "" {
		if scope, kind, err = w.Resolve(ctx, t.Path); err != nil {
			return language.Point{}, err
		}
	}
	var candidates []language.Point
	if kind == workspace.Directory {
		candidates, err = declaredUnder(ctx, w, scope, wanted)
	} else {
		candidates, err = inFile(ctx, w, scope, wanted, t)
	}
	if err == nil && len(candidates) > 1 {
		candidates, err = distinctSymbols(ctx, w, candidates)
	}
	if err != nil {
		return language.Point{}, err
	}
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	list, err := listPlaces(ctx, w, candidates, maxCandidates)
	return language.Point{}, errors.Join(err, fmt.Errorf("%s is ambiguous. Add the path and line of one of these:\n%s", t.Symbol, list))
}

// declaredUnder searches the whole workspace, or one directory of it.
func declaredUnder(ctx context.Context, w *workspace.Workspace, directory paths.Path, wanted qualifiedName) ([]language.Point, error) {
	found, err := w.Language.Search(ctx, wanted.last())
	if err != nil {
		return nil, err
	}
	var own, dependencies []language.Location
	var similar []string
	walkSymbols(found, nil, func(symbol language.Symbol, name qualifiedName) {
		_, inScope := symbol.File.Within(directory)
		switch {
		case !inScope && !directory.IsZero() || w.IsSecret(symbol.File):
		case !name.endsWith(wanted):
			if !w.IsDependency(symbol.File) && !slices.Contains(similar, symbol.Name) {
				similar = append(similar, symbol.Name)
			}
		case w.IsDependency(symbol.File):
			dependencies = append(dependencies, symbol.Location)
		default:
			own = append(own, symbol.Location)
		}
	})
	if len(own) == 0 {
		own = dependencies
	}
	if len(own) > 0 {
		return namesIn(ctx, w, own, wanted.last())
	}
	advice := "For a local or imported name, add the path of a file that uses it"
	if len(similar) > 0 {
		advice += ". Similar: " + text.List(similar, 8)
	}
	return nil, fmt.Errorf("no declaration is named %s. %s", strings.Join(wanted, "."), advice)
}

// namesIn finds the name inside each declaration, since some servers point at its first keyword.
func namesIn(ctx context.Context, w *workspace.Workspace, declarations []language.Location, name string) ([]language.Point, error) {
	declarations = declarations[:min(len(declarations), maxCandidates+1)]
	sources, err := w.Sources(ctx, filesOf(pointsOf(declarations)))
	if err != nil {
		return nil, err
	}
	points := pointsOf(declarations)
	for i, declaration := range declarations {
		if source := sources[declaration.File].Text; source != nil {
			if found := occurrences(source, declaration.Range, name); len(found) > 0 {
				points[i].Position = found[0]
			}
		}
	}
	return points, nil
}

// inFile prefers what the file declares to what it uses, unless a line is given.
func inFile(ctx context.Context, w *workspace.Workspace, file paths.Path, wanted qualifiedName, t target) ([]language.Point, error) {
	document, err := w.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	source := document.Text
	uses := func(firstLine, endLine int) []language.Point {
		var points []language.Point
		lines := position.Range{Start: position.Position{Line: firstLine}, End: position.Position{Line: endLine}}
		for _, at := range occurrences(source, lines, wanted.last()) {
			points = append(points, language.Point{File: file, Position: at})
		}
		return points
	}
	if onLine := uses(t.Line-1, t.Line); t.Line > 0 && len(onLine) > 0 {
		if i := slices.IndexFunc(onLine, func(use language.Point) bool { return source.Column(use.Position) == t.Column }); i >= 0 {
			return onLine[i : i+1], nil
		}
		return onLine, nil
	}
	everywhere := uses(0, source.LineCount())
	if len(everywhere) == 0 {
		return nil, fmt.Errorf("%s does not appear in %s. Leave out path to search the workspace", wanted.last(), w.Name(file))
	}
	if t.Line > 0 {
		var lines []string
		for _, use := range everywhere {
			lines = append(lines, strconv.Itoa(use.Position.Line+1))
		}
		return nil, fmt.Errorf("%s is not on line %d of %s. It is on %s", wanted.last(), t.Line, w.Name(file), text.List(slices.Compact(lines), 15))
	}

	outline, err := w.Language.Outline(ctx, file)
	if err != nil {
		return nil, err
	}
	var declared []language.Location
	walkSymbols(outline, nil, func(symbol language.Symbol, name qualifiedName) {
		if name.endsWith(wanted) {
			declared = append(declared, symbol.Location)
		}
	})
	if len(declared) > 0 {
		return namesIn(ctx, w, declared, wanted.last())
	}
	if len(wanted) == 1 {
		return everywhere, nil
	}
	// Written out in the file, as "strings.Cut" is, or else a member of a type that is declared elsewhere.
	if written := slices.DeleteFunc(everywhere, func(use language.Point) bool {
		before := source.Slice(position.Range{Start: position.Position{Line: use.Position.Line}, End: use.Position})
		return !qualifiedName(identifier.FindAllString(before, -1)).endsWith(wanted[:len(wanted)-1]) || !strings.ContainsAny(before[len(before)-1:], ".:>")
	}); len(written) > 0 {
		return written, nil
	}
	return declaredUnder(ctx, w, paths.Path{}, wanted)
}

// distinctSymbols keeps one place for each definition. Overloads and uses of one symbol are not an ambiguity, and
// a word in a comment is no symbol.
func distinctSymbols(ctx context.Context, w *workspace.Workspace, candidates []language.Point) ([]language.Point, error) {
	var distinct []language.Point
	seen := map[language.Point]bool{}
	for _, candidate := range candidates {
		definitions, err := w.Language.Locations(ctx, language.Definition, candidate)
		if err != nil {
			return nil, err
		}
		known := len(definitions) == 0 || seen[candidate]
		for _, definition := range definitions {
			known = known || seen[definition.Point()]
			seen[definition.Point()] = true
		}
		if !known {
			distinct = append(distinct, candidate)
		}
	}
	if len(distinct) == 0 {
		return candidates[:1], nil
	}
	return distinct, nil
}
