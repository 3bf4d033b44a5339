// Package editor has the tools about windows, tabs and what the person sees.
package editor

import "deskbridge/core/tool"

// Toolset is the editor's tools.
var Toolset = tool.Toolset{
	Name: "editor",
	Instructions: `When the person says "this" or "here", get_editor_state shows the file and selection that they mean.
If a call says that no window holds a path, get_status lists what is in reach.`,
	Tools: []*tool.Tool{getStatus, switchWorkspace, getEditorState},
}
