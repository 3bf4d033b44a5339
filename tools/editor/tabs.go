package editor

import (
	"context"
	"slices"

	"deskbridge/core/paths"
	"deskbridge/core/workspace"
)

// openTab stands for all the tabs of one file.
type openTab struct {
	workspace.Tab
	// spelled is the file under its workspace folder, which the tab may have reached through a link.
	spelled paths.Path
}

// openFiles lists the workspace's files that have a tab, and counts the other tabs.
func openFiles(w *workspace.Workspace, tabs []workspace.Tab) (files []openTab, others int) {
	for _, tab := range tabs {
		spelled, _, held := w.Hold(tab.File)
		if !held {
			others++
		} else if i := indexOf(files, spelled); i < 0 {
			files = append(files, openTab{tab, spelled})
		} else {
			files[i].Active = files[i].Active || tab.Active
			files[i].Unsaved = files[i].Unsaved || tab.Unsaved
		}
	}
	return files, others
}

func indexOf(files []openTab, file paths.Path) int {
	return slices.IndexFunc(files, func(tab openTab) bool { return tab.spelled.Same(file) })
}

// findTab gives the file's name for an answer, and its tab, or nil.
func (a pathArgs) findTab(ctx context.Context, w *workspace.Workspace) (name string, tab *openTab, err error) {
	file, _, err := a.resolve(ctx, w)
	if err != nil {
		return "", nil, err
	}
	state, err := w.View.State(ctx)
	files, _ := openFiles(w, state.Tabs)
	if i := indexOf(files, file); i >= 0 {
		tab = &files[i]
	}
	return w.Name(file), tab, err
}
