// Package editor has the tools about windows, tabs and what the person sees.
package editor

import "deskbridge/core/tool"

// Toolset is the editor's tools.
var Toolset = tool.Toolset{
	Name: "editor",
	Instructions: `When the person says "this" or "here", get_editor_state shows the file and selection that they mean.
get_buffer reads their unsaved edits. Point at code with open_file or set_decorations.
To have a change reviewed before you write it, use open_diff.
If a call says that no window holds a path, get_status lists what is in reach.`,
	Tools: []*tool.Tool{getStatus, switchWorkspace, getEditorState, getBuffer, openFile, closeTab, saveDocument, openDiff, setDecorations},
}
