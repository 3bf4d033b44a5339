package code

import (
	"context"
	"fmt"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const (
	// sourceLines is shared among the declarations of one answer.
	sourceLines     = 40
	maxLineLength   = 200
	maxDeclarations = 50
)

// showDeclarations gives each place with the source of what is declared there.
func showDeclarations(ctx context.Context, w *workspace.Workspace, locations []language.Location) (string, error) {
	shown := locations[:min(len(locations), maxDeclarations)]
	sources, err := w.Sources(ctx, filesOf(pointsOf(shown)))
	if err != nil {
		return "", err
	}
	parts := make([]string, len(shown))
	for i, location := range shown {
		source := sources[location.File]
		parts[i] = place(w, source, location.Point()) + "\n"
		if source.Text == nil {
			parts[i] += fmt.Sprintf("Not shown: the file %v", source.Err)
			continue
		}
		parts[i] += declarationSource(source.Text, location, max(1, sourceLines/len(shown)))
	}
	if len(shown) < len(locations) {
		parts = append(parts, fmt.Sprintf("[%d of %d. find_references pages through every place.]", len(shown), len(locations)))
	}
	return strings.Join(parts, "\n"), nil
}

func declarationSource(source *position.Text, location language.Location, limit int) string {
	first := location.Range.Start.Line
	if len(source.Line(first)) > maxLineLength {
		return source.Excerpt(location.Range.Start)
	}
	last := blockEnd(source, first)
	if location.Extent != nil {
		last = max(first, location.Extent.End.Line)
	}
	indent := position.IndentOf(source.Line(first))
	var lines []string
	for line := first; line <= last && len(lines) < limit; line++ {
		lines = append(lines, text.Elide(strings.TrimPrefix(source.Line(line), indent), maxLineLength))
	}
	if first+len(lines) <= last && limit > 1 {
		lines = append(lines, fmt.Sprintf("[… to line %d]", last+1))
	}
	return strings.Join(lines, "\n")
}

// blockEnd finds a declaration's last line by its indentation, for servers that give only the name.
func blockEnd(source *position.Text, first int) int {
	depth, last := len(position.IndentOf(source.Line(first))), first
	for index := first + 1; index < source.LineCount(); index++ {
		line := source.Line(index)
		content := strings.TrimSpace(line)
		switch indent := len(position.IndentOf(line)); {
		case content == "":
		case indent > depth:
			last = index
		case indent < depth || !strings.ContainsAny(content[:1], "{})]") && content != "end":
			return last
		case strings.ContainsAny(content[len(content)-1:], "{(:"):
			last = index // a signature of several lines ends, and the body starts
		default:
			return index
		}
	}
	return last
}
