package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"deskbridge/core/language"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const (
	maxLabel    = 100
	maxMarkText = 1000
)

type setDecorationsArgs struct {
	ID     string       `json:"id" min:"1" max:"100"`
	Path   string       `json:"path,omitempty"`
	Ranges []decoration `json:"ranges,omitempty" max:"100"`
}

type decoration struct {
	Line     int            `json:"line" min:"1"`
	EndLine  int            `json:"endLine,omitempty" min:"1"`
	Severity language.Level `json:"severity,omitempty" enum:"error,warning,info,hint"`
	Text     string         `json:"text,omitempty"`
}

func (a setDecorationsArgs) NamedPaths() []string { return []string{a.Path} }

var setDecorations = tool.Define(tool.Spec{
	Name:        "set_decorations",
	Description: "Colour lines in the editor, with inline notes. Replaces what this id has in that file. No ranges clears it; with no path, in every file.",
	Place:       tool.Window, Effect: tool.Signals,
}, func(ctx context.Context, call *tool.Call, args setDecorationsArgs) (string, error) {
	w := call.Workspace
	if len(args.Ranges) == 0 {
		return clearMarks(ctx, w, args)
	}
	if args.Path == "" {
		return "", errors.New("ranges need a path")
	}
	file, err := w.ResolveFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	document, err := w.Read(ctx, file)
	if err != nil {
		return "", err
	}
	set := workspace.MarkSet{ID: args.ID, File: file, From: agentName(call)}
	for i, wanted := range args.Ranges {
		first, last, err := lineRange{wanted.Line, wanted.EndLine}.within(document.Text)
		if err != nil {
			return "", fmt.Errorf("range %d: %w. Nothing was changed", i+1, err)
		}
		note := text.Elide(text.OneLine(wanted.Text), maxMarkText)
		set.Marks = append(set.Marks, workspace.Mark{
			First: first, Last: last, Level: cmp.Or(wanted.Severity, language.Info), Label: text.Elide(note, maxLabel), Text: note,
		})
	}
	decorated, err := w.View.Decorate(ctx, set)
	answer := fmt.Sprintf("Marked %s in %s, shown whenever it is open.%s", text.Count(len(set.Marks), "range"), w.Name(file), unsavedNote(document))
	if decorated.Evicted {
		answer += " The window was full, so its oldest set of marks was cleared."
	}
	return answer, err
})

func clearMarks(ctx context.Context, w *workspace.Workspace, args setDecorationsArgs) (string, error) {
	set := workspace.MarkSet{ID: args.ID}
	if args.Path != "" {
		var err error
		if set.File, _, err = (pathArgs{args.Path}).resolve(ctx, w); err != nil {
			return "", err
		}
	}
	decorated, err := w.View.Decorate(ctx, set)
	return "Cleared " + text.Count(decorated.Replaced, "range") + ".", err
}
