package code

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/workspace"
)

// ambiguity lists each candidate as the target that picks it.
func ambiguity(ctx context.Context, w *workspace.Workspace, wanted qualifiedName, candidates []language.Point) error {
	slices.SortFunc(candidates, comparePoints)
	shown := candidates[:min(len(candidates), shownCandidates)]
	sources, err := w.Sources(ctx, filesOf(shown))
	if err != nil {
		return err
	}
	rows := []string{wanted.String() + " is ambiguous. Pass one of these:"}
	for _, at := range shown {
		choice, excerpt := target{Symbol: wanted.last(), Path: w.Name(at.File), Line: at.Position.Line + 1}, ""
		if source := sources[at.File].Text; source != nil {
			excerpt = " " + clip(source, at.Position, wholeLine/2)
			if len(occurrences(source, lineRange(at.Position.Line, at.Position.Line), wanted.last())) > 1 {
				choice.Column = source.Column(at.Position)
			}
		}
		arguments, err := json.Marshal(choice)
		if err != nil {
			return err
		}
		rows = append(rows, string(arguments)+excerpt)
	}
	if len(shown) < len(candidates) {
		rows = append(rows, "[There are more. Qualify the name, add a directory as path, or page through search_symbols.]")
	}
	return errors.New(strings.Join(rows, "\n"))
}

// distinctSymbols keeps one place for each definition, since overloads, re-exports and uses of one symbol are not an
// ambiguity. If the server can follow none of the places, nothing tells them apart and all stay.
func distinctSymbols(ctx context.Context, w *workspace.Workspace, candidates []language.Point) ([]language.Point, error) {
	if len(candidates) == 1 {
		return candidates, nil
	}
	distinct, err := definedSymbols(ctx, w, candidates)
	if len(distinct) == 0 {
		return candidates, err
	}
	return distinct, err
}

// definedSymbols is distinctSymbols less the places that have no definition, such as a word in a comment.
func definedSymbols(ctx context.Context, w *workspace.Workspace, candidates []language.Point) ([]language.Point, error) {
	definitions, err := mapConcurrently(ctx, candidates, func(ctx context.Context, at language.Point) ([]language.Point, error) {
		found, err := w.Language.Locations(ctx, language.Definition, at)
		return pointsOf(found), err
	})
	if err != nil {
		return nil, err
	}
	sources, err := w.Sources(ctx, filesOf(candidates))
	var distinct []language.Point
	// TypeScript gives a type and a value of one name the same definitions, but each has references of its own.
	seenAsType, seenAsValue := map[language.Point]bool{}, map[language.Point]bool{}
	// A declaration stands for its symbol sooner than a use or a re-export does.
	for _, declarations := range []bool{true, false} {
		for i, candidate := range candidates {
			if len(definitions[i]) == 0 || slices.Contains(definitions[i], candidate) != declarations {
				continue
			}
			seen, places := seenAsValue, append(slices.Clip(definitions[i]), candidate)
			if source := sources[candidate.File].Text; source != nil && typeKeyword.MatchString(textBefore(source, candidate.Position)) {
				seen = seenAsType
			}
			if !slices.ContainsFunc(places, func(at language.Point) bool { return seen[at] || !declarations && (seenAsType[at] || seenAsValue[at]) }) {
				distinct = append(distinct, candidate)
			}
			for _, at := range places {
				seen[at] = true
			}
		}
	}
	return distinct, err
}

var typeKeyword = regexp.MustCompile(`\b(?:type|interface)\s+$`)
