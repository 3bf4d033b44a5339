package language

import (
	"context"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// Refactorer proposes edits. It changes no file.
type Refactorer interface {
	// Rename fails with the server's reason if that refuses.
	Rename(ctx context.Context, at Point, newName string) (Edit, error)
	// Format formats a range, or the whole file if within is nil. A formatter that knows no ranges proposes nothing for one.
	Format(ctx context.Context, file paths.Path, within *position.Range) ([]TextEdit, error)
	// Actions lists the code actions of a kind, such as "quickfix", or of every kind if that is empty.
	Actions(ctx context.Context, at Location, kind string) ([]Action, error)
	// ActionEdit works out what one of those actions does.
	ActionEdit(ctx context.Context, at Location, action Action) (Edit, error)
}

// The kinds of action that tools ask for by name. A kind includes those that start with it and a dot.
const (
	QuickFix        = "quickfix"
	OrganizeImports = "source.organizeImports"
	FixAll          = "source.fixAll"
)

// Action is a quick fix or a refactoring.
type Action struct {
	Title string `json:"title"`
	Kind  string `json:"kind"`
	// Fixes is the problem that the action is for, if any.
	Fixes *Diagnostic `json:"fixes,omitempty"`
	// Edit is nil if the server works it out only on demand.
	Edit *Edit `json:"edit,omitempty"`
	// Opaque says that the action is known to act by itself, and never tells its edit.
	Opaque bool `json:"-"`
}

// Edit is a proposed change to a workspace. Every range refers to the text before any of it is applied.
type Edit struct {
	// Files may name a file more than once.
	Files []FileEdit `json:"files"`
	// Removed are the files and directories that the edit would rename or delete.
	Removed []paths.Path `json:"removed,omitempty"`
}

// FileEdit is the part of an edit for one file.
type FileEdit struct {
	File  paths.Path `json:"file"`
	Edits []TextEdit `json:"edits"`
	// MayBeNew lets the file be missing, and MustBeNew requires that.
	MayBeNew  bool `json:"mayBeNew,omitempty"`
	MustBeNew bool `json:"mustBeNew,omitempty"`
}

// TextEdit replaces a range.
type TextEdit struct {
	Range position.Range `json:"range"`
	Text  string         `json:"text"`
}

// EditOf is an edit to one file.
func EditOf(file paths.Path, edits ...TextEdit) Edit {
	return Edit{Files: []FileEdit{{File: file, Edits: edits}}}
}
