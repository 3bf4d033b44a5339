package editor

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"deskbridge/core/position"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const maxBufferText = 16_000

type getBufferArgs struct {
	pathArgs
	lineRange
	Column int `json:"column,omitempty" min:"1"`
}

func (a getBufferArgs) NamedPaths() []string {
	return []string{strings.TrimPrefix(a.Path, acceptedPrefix)}
}

var getBuffer = tool.Define(tool.Spec{
	Name:        "get_buffer",
	Description: "Read a file's lines as the editor has them, including unsaved edits.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args getBufferArgs) (string, error) {
	name, document, err := readBuffer(ctx, call, args.Path)
	if err != nil {
		return "", err
	}
	if document.Unsaved {
		name += " (unsaved)"
	}
	source := document.Text
	if source.LineCount() == 1 && source.Line(0) == "" {
		return name + " is empty.", nil
	}
	args.EndLine = cmp.Or(args.EndLine, lineCount(source))
	first, last, err := args.within(source)
	if err != nil {
		return "", err
	}
	column := cmp.Or(args.Column, 1)
	if _, err := source.Locate(first+1, column); err != nil {
		return "", err
	}
	rows, lastShown := numberLines(source, first, last, column)
	return fmt.Sprintf("%s, %s of %d:%s", name, describeLines(first, lastShown), lineCount(source), rows), nil
})

func readBuffer(ctx context.Context, call *tool.Call, path string) (name string, document workspace.Document, err error) {
	w := call.Workspace
	path, isAccepted := strings.CutPrefix(path, acceptedPrefix)
	file, exists, err := pathArgs{path}.resolve(ctx, w)
	if err != nil {
		return "", document, err
	}
	if isAccepted {
		document.Text, err = recallAccepted(call.Caller.Client, file)
		return acceptedPrefix + w.Name(file), document, err
	}
	document, err = w.Read(ctx, file)
	if err != nil && !exists {
		err = fmt.Errorf("%s %w", file, workspace.ErrMissing)
	}
	return w.Name(file), document, err
}

// numberLines gives as many whole lines as fit, and the way on. Only a line that is too long by itself is cut.
func numberLines(source *position.Text, first, last, column int) (rows string, lastShown int) {
	opening := []rune(source.Line(first))
	if end := column - 1 + maxBufferText; end < len(opening) {
		return fmt.Sprintf("\n%d\t%s\n[Cut: the line has %d characters. Pass line %[1]d and column %[4]d for more.]",
			first+1, string(opening[column-1:end]), len(opening), end+1), first
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%d\t%s", first+1, string(opening[column-1:]))
	room := maxBufferText - len(opening[column-1:])
	for index := first + 1; index <= last; index++ {
		row := fmt.Sprintf("\n%d\t%s", index+1, source.Line(index))
		if room -= utf8.RuneCountInString(row); room < 0 {
			return fmt.Sprintf("%s\n[Cut. Pass line %d for more.]", &out, index+1), index - 1
		}
		out.WriteString(row)
	}
	return out.String(), last
}
