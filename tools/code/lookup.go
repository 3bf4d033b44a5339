package code

import (
	"context"
	"fmt"
	"slices"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const (
	maxCandidates   = 40
	shownCandidates = 20
)

// findSymbol finds the one symbol that a target names, or lists the candidates.
func findSymbol(ctx context.Context, w *workspace.Workspace, t target) (language.Point, error) {
	wanted := parseName(t.Symbol)
	if len(wanted) == 0 {
		return language.Point{}, fmt.Errorf("%q is not a symbol's name", text.Elide(t.Symbol, maxNameLength))
	}
	scope, kind := paths.Path{}, workspace.Directory
	var err error
	if t.Path != "" {
		if scope, kind, err = w.Resolve(ctx, t.Path); err != nil {
			return language.Point{}, err
		}
	}
	var candidates []language.Point
	switch {
	case kind != workspace.Directory:
		candidates, err = inFile(ctx, w, scope, wanted, t)
	case t.Line > 0:
		err = fmt.Errorf("line needs a file, and %s is a directory", w.Name(scope))
	default:
		candidates, err = declaredUnder(ctx, w, scope, wanted)
	}
	if err != nil {
		return language.Point{}, err
	}
	if len(candidates) > 1 {
		return language.Point{}, ambiguity(ctx, w, wanted, candidates)
	}
	return candidates[0], nil
}

// declaredUnder searches the whole workspace, or one directory of it. It finds something or fails.
func declaredUnder(ctx context.Context, w *workspace.Workspace, directory paths.Path, wanted qualifiedName) ([]language.Point, error) {
	found, err := searchUnder(ctx, w, directory, wanted.last())
	if err != nil {
		return nil, err
	}
	if len(wanted) > 1 {
		// Servers cut a long list, and some know a package's name only when asked for it.
		narrow, err := searchUnder(ctx, w, directory, wanted.String())
		if err != nil {
			return nil, err
		}
		found = append(narrow, found...)
	}
	matches, err := bestMatches(ctx, w, found, wanted)
	if err == nil && len(matches) == 0 && len(wanted) > 1 {
		matches, err = membersNamed(ctx, w, directory, wanted)
	}
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, unknownName(ctx, w, wanted, found)
	}
	points, err := namesIn(ctx, w, matches, wanted.last())
	if err != nil {
		return nil, err
	}
	return distinctSymbols(ctx, w, points)
}

// searchUnder leaves out secret files. The zero directory is everywhere.
func searchUnder(ctx context.Context, w *workspace.Workspace, directory paths.Path, query string) ([]language.Symbol, error) {
	found, err := w.Language.Search(ctx, query)
	hidden := memoize(func(file paths.Path) bool {
		_, inScope := file.Within(directory)
		return !inScope && !directory.IsZero() || w.IsSecret(file)
	})
	return slices.DeleteFunc(found, func(symbol language.Symbol) bool { return hidden(symbol.File) }), err
}

// bestMatches prefers the workspace's own declarations. A dependency's must be asked for by a qualified name, or else
// a function that was just deleted would be mistaken for its namesake in some library.
func bestMatches(ctx context.Context, w *workspace.Workspace, found []language.Symbol, wanted qualifiedName) ([]language.Location, error) {
	var own, namesakes, dependencies []language.Location
	for _, symbol := range found {
		switch name := searchName(symbol); {
		case !name.endsWith(wanted[len(wanted)-1:]):
		case w.IsDependency(symbol.File):
			if len(wanted) > 1 && name.endsWith(wanted) {
				dependencies = append(dependencies, symbol.Location)
			}
		case name.endsWith(wanted):
			own = append(own, symbol.Location)
		case inModule(symbol.File, name, wanted[len(wanted)-2:]):
			namesakes = append(namesakes, symbol.Location)
		}
	}
	if len(own) > 0 {
		return own, nil
	}
	// A search names only the nearest container, and no module.
	for _, namesake := range namesakes[:min(len(namesakes), maxCandidates)] {
		name, err := declaredName(ctx, w, namesake, wanted.last())
		if err != nil {
			return nil, err
		}
		if inModule(namesake.File, name, wanted) {
			own = append(own, namesake)
		}
	}
	if len(own) > 0 {
		return own, nil
	}
	return dependencies, nil
}

// membersNamed looks into the outlines of the containers, for what a search leaves out, such as a constructor.
func membersNamed(ctx context.Context, w *workspace.Workspace, directory paths.Path, wanted qualifiedName) ([]language.Location, error) {
	container := wanted[len(wanted)-2 : len(wanted)-1]
	found, err := searchUnder(ctx, w, directory, container.last())
	if err != nil {
		return nil, err
	}
	var files []paths.Path
	for _, symbol := range found {
		if searchName(symbol).endsWith(container) && !w.IsDependency(symbol.File) && len(files) < maxCandidates {
			files = append(files, symbol.File)
		}
	}
	outlines, err := mapConcurrently(ctx, paths.Unique(files), w.Language.Outline)
	return declaredIn(slices.Concat(outlines...), wanted), err
}

func declaredIn(outline []language.Symbol, wanted qualifiedName) (declared []language.Location) {
	walkSymbols(outline, nil, func(symbol language.Symbol, name qualifiedName) {
		if name.endsWith(wanted) && !isAnonymous(symbol) {
			declared = append(declared, symbol.Location)
		}
	})
	return declared
}

// declaredName is the full name of the innermost declaration of word around a place, as its file's outline has it.
func declaredName(ctx context.Context, w *workspace.Workspace, declaration language.Location, word string) (qualifiedName, error) {
	outline, err := w.Language.Outline(ctx, declaration.File)
	found := qualifiedName{word}
	walkSymbols(outline, nil, func(symbol language.Symbol, name qualifiedName) {
		if name.endsWith(qualifiedName{word}) && extentOf(symbol.Location).Contains(declaration.Range.End) {
			found = name
		}
	})
	return found, err
}

func unknownName(ctx context.Context, w *workspace.Workspace, wanted qualifiedName, found []language.Symbol) error {
	ranked := rankSymbols(w, found, wanted.last())
	if letters := []rune(wanted.last()); len(ranked) == 0 && len(letters) > 3 {
		// A misspelt name usually starts well.
		found, err := searchUnder(ctx, w, paths.Path{}, string(letters[:(len(letters)+1)/2]))
		if err != nil {
			return err
		}
		ranked = rankSymbols(w, found, wanted.last())
	}
	var similar []string
	for _, symbol := range ranked {
		if name := displayName(w, symbol); !slices.Contains(similar, name) {
			similar = append(similar, name)
		}
	}
	advice := "For a local or imported name, add the path of a file that uses it"
	if len(similar) > 0 {
		advice += ". Similar: " + text.List(similar, 8)
	}
	return fmt.Errorf("no declaration is named %s. %s", wanted, advice)
}

// namesIn finds the name inside each of the first declarations, since some servers point at its first keyword.
func namesIn(ctx context.Context, w *workspace.Workspace, declarations []language.Location, name string) ([]language.Point, error) {
	slices.SortFunc(declarations, func(a, b language.Location) int { return comparePoints(a.Point(), b.Point()) })
	declarations = slices.CompactFunc(declarations, func(a, b language.Location) bool { return a.Point() == b.Point() })
	declarations = declarations[:min(len(declarations), maxCandidates+1)]
	points := pointsOf(declarations)
	sources, err := w.Sources(ctx, filesOf(points))
	if err != nil {
		return nil, err
	}
	for i, declaration := range declarations {
		points[i].Position = nameIn(sources[declaration.File].Text, declaration.Range, name)
	}
	return points, nil
}
