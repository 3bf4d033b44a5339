package editor

import (
	"context"
	"fmt"

	"deskbridge/core/tool"
)

var closeTab = tool.Define(tool.Spec{
	Name:        "close_tab",
	Description: "Close a file's tabs, unless it has unsaved changes.",
	Place:       tool.Window, Effect: tool.Signals,
}, func(ctx context.Context, call *tool.Call, args pathArgs) (string, error) {
	name, tab, err := args.findTab(ctx, call.Workspace)
	switch {
	case err != nil:
		return "", err
	case tab == nil:
		return name + " has no tab, so nothing was closed.", nil
	case tab.Unsaved:
		return "", fmt.Errorf("%s has unsaved changes, so it stays open. get_buffer shows them, and save_document saves them", name)
	}
	if err := call.Workspace.View.Close(ctx, tab.File); err != nil {
		return "", fmt.Errorf("%s stays open: %w", name, err)
	}
	return "Closed " + name + ".", nil
})
