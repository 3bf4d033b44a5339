package editor

import (
	"context"
	"fmt"

	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

var whyNotSaved = map[workspace.SaveOutcome]string{
	workspace.DiskChanged: "it was changed or deleted on disk after the unsaved edits began. Both versions are kept: ask the person which one they want",
	workspace.DiskUnknown: "the editor cannot tell whether the disk has changed since the unsaved edits began. Ask the person to save it",
	workspace.SaveFailed:  "the editor could not write it. It may be read-only: ask the person to look at the editor",
}

var saveDocument = tool.Define(tool.Spec{
	Name:        "save_document",
	Description: "Save the person's unsaved changes to a file. Never overwrites a newer file on disk.",
	Place:       tool.Window, Effect: tool.Edits,
}, func(ctx context.Context, call *tool.Call, args pathArgs) (string, error) {
	name, tab, err := args.findTab(ctx, call.Workspace)
	switch {
	case err != nil:
		return "", err
	case tab == nil:
		return name + " is not open, so there is nothing to save.", nil
	case !tab.Unsaved:
		return name + " has no unsaved changes.", nil
	}
	outcome, err := call.Workspace.View.Save(ctx, tab.File)
	switch {
	case err != nil:
		return "", fmt.Errorf("saving %s failed: %w", name, err)
	case outcome != workspace.Saved:
		return "", fmt.Errorf("%s was not saved: %s", name, whyNotSaved[outcome])
	}
	return "Saved " + name + ".", nil
})
