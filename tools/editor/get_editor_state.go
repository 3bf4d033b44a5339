package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const (
	maxTabs          = 100
	maxSelectionText = 8000
)

var getEditorState = tool.Define(tool.Spec{
	Name:        "get_editor_state",
	Description: "Show the person's open tabs, which are unsaved, the active file, and the current or latest selection.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, _ struct{}) (string, error) {
	state, err := call.Workspace.View.State(ctx)
	if err != nil {
		return "", err
	}
	answer := describeTabs(call.Workspace, state.Tabs)
	if state.Selection == nil {
		return answer, nil
	}
	selection, err := describeSelection(ctx, call.Workspace, *state.Selection)
	return answer + "\n" + selection, err
})

// describeTabs only counts the tabs that are none of this workspace's files, since even a title may be private.
func describeTabs(w *workspace.Workspace, tabs []workspace.Tab) string {
	files, others := openFiles(w, tabs)
	if len(files) > maxTabs {
		// A cut list keeps the tabs that matter.
		plain := func(tab openTab) bool { return !tab.Active && !tab.Unsaved }
		marked := slices.DeleteFunc(slices.Clone(files), plain)
		files = slices.Concat(marked, slices.DeleteFunc(files, func(tab openTab) bool { return !plain(tab) }))
	}
	rows := make([]string, len(files))
	for i, tab := range files {
		rows[i] = w.Name(tab.spelled)
		if tab.Active {
			rows[i] += " (active)"
		}
		if tab.Unsaved {
			rows[i] += " (unsaved)"
		}
	}
	answer := "Tabs: " + text.List(rows, maxTabs)
	if len(rows) == 0 {
		answer = "No file of the workspace is open."
	}
	if others > 0 {
		answer += "\nNot listed: " + text.Count(others, "tab") + " with something else"
	}
	return answer
}

func describeSelection(ctx context.Context, w *workspace.Workspace, selection workspace.Selection) (string, error) {
	label, isCaret := "Selection", selection.Range.Start == selection.Range.End
	if isCaret {
		label = "Caret"
	}
	if !selection.Current {
		label = "Latest " + strings.ToLower(label)
	}
	file, _, held := w.Hold(selection.File)
	if !held {
		return label + ": outside the workspace", nil
	}
	refusals, err := w.Refusals(ctx, []paths.Path{selection.File})
	if err != nil {
		return "", err
	}
	name := w.Name(file)
	if refusals[0] != nil {
		return fmt.Sprintf("%s: in %s, which %v", label, name, refusals[0]), nil
	}
	document, err := w.Read(ctx, selection.File)
	if err != nil {
		return "", err
	}

	start, end, source := selection.Range.Start, selection.Range.End, document.Text
	place := fmt.Sprintf("%s: %s:%d:%d", label, name, start.Line+1, source.Column(start))
	if isCaret {
		return place + "\n" + source.Excerpt(start), nil
	}
	selected := source.Slice(selection.Range)
	shown := text.Elide(selected, maxSelectionText)
	if shown != selected {
		shown += fmt.Sprintf("\n[Cut: the selection has %d lines. get_buffer reads the rest.]", end.Line-start.Line+1)
	}
	return fmt.Sprintf("%s to %d:%d\n%s", place, end.Line+1, source.Column(end), shown), nil
}
