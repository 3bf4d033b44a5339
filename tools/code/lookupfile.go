package code

import (
	"context"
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

// fileLookup is the search for a name in one file. Its methods find something or fail.
type fileLookup struct {
	w      *workspace.Workspace
	file   paths.Path
	source *position.Text
	wanted qualifiedName
}

func inFile(ctx context.Context, w *workspace.Workspace, file paths.Path, wanted qualifiedName, t target) ([]language.Point, error) {
	document, err := w.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	l := fileLookup{w, file, document.Text, wanted}
	if t.Line > 0 {
		if uses := l.uses(lineRange(t.Line-1, t.Line-1)); len(uses) > 0 {
			return l.onLine(ctx, uses, t)
		}
	}
	everywhere := l.uses(lineRange(0, l.source.LineCount()))
	if len(everywhere) == 0 {
		return nil, fmt.Errorf("%s does not appear in %s. Leave out path to search the workspace", wanted[len(wanted)-1:], w.Name(file))
	}
	if t.Line == 0 {
		return l.anywhere(ctx, everywhere)
	}
	var lines []string
	for _, use := range everywhere {
		lines = append(lines, strconv.Itoa(use.Position.Line+1))
	}
	return nil, fmt.Errorf("%s is not on line %d of %s. It is on %s", wanted.last(), t.Line, w.Name(file), text.List(slices.Compact(lines), 15))
}

// uses leaves out what looks like a comment or a string, unless there is nothing else.
func (l fileLookup) uses(within position.Range) []language.Point {
	found := occurrences(l.source, within, l.wanted.last())
	points := make([]language.Point, len(found))
	for i, at := range found {
		points[i] = language.Point{File: l.file, Position: at}
	}
	if inCode := filter(points, func(use language.Point) bool { return !inProse(l.source, use.Position) }); len(inCode) > 0 {
		return inCode
	}
	return points
}

// onLine asks the server only when the line leaves a doubt.
func (l fileLookup) onLine(ctx context.Context, uses []language.Point, t target) ([]language.Point, error) {
	if at, err := l.source.Locate(t.Line, t.Column); err == nil && position.WordAt(l.source, at) == l.wanted.last() {
		uses = []language.Point{{File: l.file, Position: position.WordStart(l.source, at)}}
	}
	if len(l.wanted) > 1 {
		evident := filter(uses, func(use language.Point) bool { return l.isWrittenOut(use) || len(uses) == 1 && l.isDeclaredInside(use) })
		if len(evident) == 0 {
			return l.confirmed(ctx, uses)
		}
		uses = evident
	}
	if inProse(l.source, uses[0].Position) && !inImportPath(l.source, uses[0].Position) {
		return l.defined(ctx, uses)
	}
	return distinctSymbols(ctx, l.w, uses)
}

// anywhere prefers what the file declares to what it uses.
func (l fileLookup) anywhere(ctx context.Context, uses []language.Point) ([]language.Point, error) {
	outline, err := l.w.Language.Outline(ctx, l.file)
	if err != nil {
		return nil, err
	}
	if declared := declaredIn(outline, l.wanted); len(declared) > 0 {
		points, err := namesIn(ctx, l.w, declared, l.wanted.last())
		if err != nil {
			return nil, err
		}
		return distinctSymbols(ctx, l.w, points)
	}
	if len(l.wanted) > 1 {
		written := filter(uses, l.isWrittenOut)
		if len(written) == 0 {
			return l.confirmed(ctx, uses)
		}
		uses = written
	}
	return l.defined(ctx, uses)
}

// defined keeps the uses that the server can follow.
func (l fileLookup) defined(ctx context.Context, uses []language.Point) ([]language.Point, error) {
	defined, err := definedSymbols(ctx, l.w, uses)
	if err == nil && len(defined) == 0 {
		err = fmt.Errorf("%s is on line %d of %s, but the language server knows no such symbol there: it is in a comment or a string, or undefined",
			l.wanted, uses[0].Position.Line+1, l.w.Name(l.file))
	}
	return defined, err
}

// confirmed keeps the uses whose declarations have the qualified name.
func (l fileLookup) confirmed(ctx context.Context, uses []language.Point) ([]language.Point, error) {
	distinct, err := definedSymbols(ctx, l.w, uses)
	if err != nil {
		return nil, err
	}
	var kept []language.Point
	var others []string
	for _, use := range distinct {
		definitions, err := locationsOf(ctx, l.w, language.Definition, use)
		if err != nil {
			return nil, err
		}
		for _, definition := range definitions[:min(1, len(definitions))] {
			name, err := declaredName(ctx, l.w, definition, l.wanted.last())
			if err != nil {
				return nil, err
			}
			if inModule(definition.File, name, l.wanted) {
				kept = append(kept, use)
			} else {
				others = append(others, name.String())
			}
		}
	}
	if len(kept) > 0 {
		return kept, nil
	}
	advice := "Leave out path to search the workspace"
	if len(others) > 0 {
		advice = "It is " + text.List(others, 8) + ". " + advice
	}
	return nil, fmt.Errorf("the %s in %s is not %s. %s", l.wanted.last(), l.w.Name(l.file), l.wanted, advice)
}

// isWrittenOut is true of `strings.Cut`.
func (l fileLookup) isWrittenOut(use language.Point) bool {
	before := textBefore(l.source, use.Position)
	return isMemberAccess(before) && qualifiedName(identifier.FindAllString(before, -1)).endsWith(l.wanted[:len(l.wanted)-1])
}

// isDeclaredInside is true of a method whose receiver, or the line that opens its block, names the one qualifier.
func (l fileLookup) isDeclaredInside(use language.Point) bool {
	before := textBefore(l.source, use.Position)
	if len(l.wanted) != 2 || isMemberAccess(before) {
		return false
	}
	if strings.HasPrefix(before, "func (") {
		return strings.Count(before, "(") == 1 && parseName(strings.TrimPrefix(before, "func ")).endsWith(l.wanted[:1]) && strings.HasSuffix(before, ") ")
	}
	if strings.ContainsAny(before, "(:=,") {
		return false
	}
	indent := len(position.IndentOf(l.source.Line(use.Position.Line)))
	for index := use.Position.Line - 1; index >= 0; index-- {
		if line := l.source.Line(index); strings.TrimSpace(line) != "" && len(position.IndentOf(line)) < indent {
			opened := typeHeader.FindStringSubmatch(line)
			return opened != nil && opened[1] == l.wanted[0]
		}
	}
	return false
}

func isMemberAccess(before string) bool {
	return strings.HasSuffix(before, ".") || strings.HasSuffix(before, "::") || strings.HasSuffix(before, "->")
}
