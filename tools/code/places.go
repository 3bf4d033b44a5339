package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/workspace"
)

func pointsOf(locations []language.Location) []language.Point {
	points := make([]language.Point, len(locations))
	for i, location := range locations {
		points[i] = location.Point()
	}
	return points
}

func filesOf(points []language.Point) []paths.Path {
	files := make([]paths.Path, len(points))
	for i, point := range points {
		files[i] = point.File
	}
	return paths.Unique(files)
}

func comparePoints(a, b language.Point) int {
	return cmp.Or(a.File.Compare(b.File), a.Position.Compare(b.Position))
}

// lineAndColumn is "12:5". With no text to count characters in, it trusts the editor's units.
func lineAndColumn(source workspace.Document, at language.Point) string {
	column := at.Position.Character + 1
	if source.Text != nil {
		column = source.Text.Column(at.Position)
	}
	return fmt.Sprintf("%d:%d", at.Position.Line+1, column)
}

// place is "src/a.ts:12:5".
func place(w *workspace.Workspace, source workspace.Document, at language.Point) string {
	return w.Name(at.File) + ":" + lineAndColumn(source, at)
}

// listPlaces gives one row for each of the first places, with its source line.
func listPlaces(ctx context.Context, w *workspace.Workspace, points []language.Point, limit int) (string, error) {
	points = slices.SortedFunc(slices.Values(points), comparePoints)
	shown := points[:min(len(points), limit)]
	sources, err := w.Sources(ctx, filesOf(shown))
	if err != nil {
		return "", err
	}
	rows := make([]string, len(shown))
	for i, at := range shown {
		rows[i] = place(w, sources[at.File], at)
		if source := sources[at.File].Text; source != nil {
			rows[i] += " " + source.Excerpt(at.Position)
		}
	}
	if len(shown) < len(points) {
		rows = append(rows, "and more")
	}
	return strings.Join(rows, "\n"), nil
}

// nothingAt is an empty answer. It shows the place, in case a miscounted column is the cause.
func nothingAt(ctx context.Context, w *workspace.Workspace, what string, at language.Point) (string, error) {
	row, err := listPlaces(ctx, w, []language.Point{at}, 1)
	return "The language server has no " + what + " for " + row, err
}

// locationsOf follows a symbol, but not into a secret file.
func locationsOf(ctx context.Context, w *workspace.Workspace, kind language.LocationKind, at language.Point) ([]language.Location, error) {
	found, err := w.Language.Locations(ctx, kind, at)
	if len(found) == 0 {
		return nil, err
	}
	files := filesOf(pointsOf(found))
	refusals, err := w.Refusals(ctx, files)
	if err != nil {
		return nil, err
	}
	if found = slices.DeleteFunc(found, func(location language.Location) bool {
		return errors.Is(refusals[slices.Index(files, location.File)], workspace.ErrSecret)
	}); len(found) == 0 {
		return nil, errSecretSymbol
	}
	return found, nil
}
