package editor

import (
	"context"

	"deskbridge/core/position"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type openFileArgs struct {
	pathArgs
	lineRange
}

var openFile = tool.Define(tool.Spec{
	Name:        "open_file",
	Description: "Show the person a file, with these lines selected. Does not take their keyboard focus.",
	Place:       tool.Window, Effect: tool.Signals,
}, func(ctx context.Context, call *tool.Call, args openFileArgs) (string, error) {
	w := call.Workspace
	file, err := w.ResolveFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	if args.lineRange == (lineRange{}) {
		return "Opened " + w.Name(file) + ".", w.View.Open(ctx, workspace.Reveal{File: file})
	}
	document, err := w.Read(ctx, file)
	if err != nil {
		return "", err
	}
	first, last, err := args.within(document.Text)
	if err != nil {
		return "", err
	}
	lines := position.Range{
		Start: position.Position{Line: first},
		End:   position.Position{Line: last, Character: position.Units(document.Text.Line(last))},
	}
	answer := "Opened " + w.Name(file) + " at " + describeLines(first, last) + "." + unsavedNote(document)
	return answer, w.View.Open(ctx, workspace.Reveal{File: file, Range: &lines})
})

func unsavedNote(document workspace.Document) string {
	if !document.Unsaved {
		return ""
	}
	return " It has unsaved changes, so its lines may differ from the disk's."
}
