package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/workspace"
)

type pathArgs struct {
	Path string `json:"path" min:"1"`
}

func (a pathArgs) NamedPaths() []string { return []string{a.Path} }

// resolve accepts a file that is not on disk: a tab can outlive its file, and a proposal can be for a new one.
func (a pathArgs) resolve(ctx context.Context, w *workspace.Workspace) (file paths.Path, exists bool, err error) {
	file, err = w.ResolveFile(ctx, a.Path)
	if errors.Is(err, workspace.ErrMissing) {
		return file, false, nil
	}
	return file, true, err
}

// lineRange is whole lines, counted from 1, with both ends included.
type lineRange struct {
	Line    int `json:"line,omitempty" min:"1"`
	EndLine int `json:"endLine,omitempty" min:"1"`
}

// within gives the indexes of the first and the last line. An end past the text means its end.
func (r lineRange) within(source *position.Text) (first, last int, err error) {
	line, total := cmp.Or(r.Line, 1), lineCount(source)
	switch {
	case line > total:
		return 0, 0, fmt.Errorf("there is no line %d: the file has %d", line, total)
	case r.EndLine > 0 && r.EndLine < line:
		return 0, 0, fmt.Errorf("endLine %d is before line %d", r.EndLine, line)
	}
	return line - 1, min(cmp.Or(r.EndLine, line), total) - 1, nil
}

// lineCount leaves out the empty line after a final line end.
func lineCount(source *position.Text) int {
	count := source.LineCount()
	if count > 1 && source.Line(count-1) == "" {
		count--
	}
	return count
}

func describeLines(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first+1)
	}
	return fmt.Sprintf("lines %d-%d", first+1, last+1)
}
