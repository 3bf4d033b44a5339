package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const (
	problemsPerPage = 50
	maxMessage      = 500
	maxNamedFiles   = 10
)

// problem is a diagnostic in its file.
type problem struct {
	language.Diagnostic
	file paths.Path
}

func (p problem) point() language.Point { return language.Point{File: p.file, Position: p.Range.Start} }

// reportProblems words a diagnosis. It says "no problems" only of files that were really checked.
func reportProblems(ctx context.Context, w *workspace.Workspace, results []language.FileDiagnostics, least language.Level, offset int) (string, error) {
	results, err := shareable(ctx, w, results)
	if err != nil {
		return "", err
	}
	var problems []problem
	var checked []string
	unchecked := map[string][]string{}
	recency := map[paths.Path]int{}
	for _, result := range results {
		recency[result.File] = result.Recency
		for _, diagnostic := range result.Diagnostics {
			problems = append(problems, problem{diagnostic, result.File})
		}
		if result.Unchecked == "" {
			checked = append(checked, w.Name(result.File))
		} else {
			unchecked[result.Unchecked] = append(unchecked[result.Unchecked], w.Name(result.File))
		}
	}

	var lines []string
	switch {
	case len(problems) > 0:
		rows, err := listProblems(ctx, w, problems, recency, offset)
		if err != nil {
			return "", err
		}
		lines = append(lines, countProblems(problems)+":", rows)
		if len(checked) > 0 {
			lines = append(lines, "Checked "+fileList(checked))
		}
	case len(checked) > 0:
		lines = append(lines, "No "+whatCounts[least]+" in "+fileList(checked))
	case len(unchecked) == 0:
		return "Nothing to check: no source file is open or has changed since the last check, and the editor knows of no problem. " +
			`Pass paths, or ["."] for everything.`, nil
	}
	lines = append(lines, uncheckedRows(unchecked)...)
	if len(problems)+len(checked) == 0 {
		return "", errors.New("not ready\n" + strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "\n"), nil
}

func uncheckedRows(namesByReason map[string][]string) (rows []string) {
	for _, reason := range slices.Sorted(maps.Keys(namesByReason)) {
		rows = append(rows, fmt.Sprintf("Not checked, %s: %s", fileList(namesByReason[reason]), reason))
	}
	return rows
}

var whatCounts = map[language.Level]string{
	language.Error: "errors", language.Warning: "errors or warnings", language.Info: "problems", language.Hint: "problems or hints",
}

// shareable drops the files that must stay out of answers: a message can quote its file.
func shareable(ctx context.Context, w *workspace.Workspace, results []language.FileDiagnostics) ([]language.FileDiagnostics, error) {
	files := make([]paths.Path, len(results))
	for i, result := range results {
		files[i] = result.File
	}
	refusals, err := w.Refusals(ctx, files)
	var kept []language.FileDiagnostics
	for i, refusal := range refusals {
		switch {
		case refusal == nil:
			kept = append(kept, results[i])
		case errors.Is(refusal, workspace.ErrLink):
			kept = append(kept, language.FileDiagnostics{File: files[i], Unchecked: "it " + refusal.Error()})
		}
	}
	return kept, err
}

func fileList(names []string) string {
	slices.Sort(names)
	if len(names) == 1 {
		return names[0]
	}
	return fmt.Sprintf("%d files (%s)", len(names), text.List(names, maxNamedFiles))
}

func countProblems(problems []problem) string {
	counts := map[language.Level]int{}
	for _, p := range problems {
		counts[p.Level]++
	}
	var parts []string
	for _, level := range language.Error.Values() {
		if counts[level] > 0 {
			parts = append(parts, text.Count(counts[level], string(level)))
		}
	}
	return strings.Join(parts, ", ")
}

// listProblems gives one page: the most serious problems first and, if there are more pages, the newest of those.
func listProblems(ctx context.Context, w *workspace.Workspace, problems []problem, recency map[paths.Path]int, offset int) (string, error) {
	if len(problems) <= problemsPerPage {
		recency = nil
	}
	slices.SortStableFunc(problems, func(a, b problem) int {
		return cmp.Or(a.Level.Rank()-b.Level.Rank(), recency[b.file]-recency[a.file], comparePoints(a.point(), b.point()))
	})
	shown, more := page(problems, offset, problemsPerPage)
	points := make([]language.Point, len(shown))
	for i, p := range shown {
		points[i] = p.point()
	}
	sources, err := w.Sources(ctx, filesOf(points))
	if err != nil {
		return "", err
	}
	mask, err := w.Masker(ctx)
	if err != nil {
		return "", err
	}

	var rows []string
	for i, p := range shown {
		row := fmt.Sprintf("%s %s: %s", place(w, sources[p.file], points[i]), p.Level, text.Elide(text.OneLine(mask(p.Message)), maxMessage))
		if origin := strings.TrimSpace(p.Source + " " + p.Code); origin != "" {
			row += " [" + origin + "]"
		}
		rows = append(rows, row)
		lastOnLine := i+1 == len(shown) || shown[i+1].file != p.file || shown[i+1].Range.Start.Line != p.Range.Start.Line
		if source := sources[p.file].Text; source != nil && lastOnLine && source.Excerpt(p.Range.Start) != "" {
			rows = append(rows, "  "+source.Excerpt(p.Range.Start))
		}
	}
	return strings.Join(rows, "\n") + more, nil
}
