package workspace

import (
	"context"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// View is what the person has on screen.
type View interface {
	State(context.Context) (ViewState, error)
}

// ViewState is the tabs and the selection.
type ViewState struct {
	Tabs []Tab `json:"tabs"`
	// Selection is the active editor's or, while focus is elsewhere, the latest one.
	Selection *Selection `json:"selection,omitempty"`
}

// Tab is one open editor.
type Tab struct {
	// File is zero for a tab that shows no document, such as a terminal.
	File    paths.Path `json:"file,omitzero"`
	Unsaved bool       `json:"unsaved"`
	Active  bool       `json:"active"`
}

// Selection is a selected range, or the caret if it is empty.
type Selection struct {
	File    paths.Path     `json:"file"`
	Range   position.Range `json:"range"`
	Current bool           `json:"current"`
}
