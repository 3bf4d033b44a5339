package protocol

import (
	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/workspace"
)

// What the core uses to learn of edits and to write them. The editor's own documents are never edited, since saving
// one would change its line ends and open a tab.
var (
	// These three leave the document open, with no tab: the editor answers them for no other.
	ProposeRename = editorRequest[RenameQuery, RenameOutcome]("refactor/rename")
	GetActions    = editorRequest[ActionQuery, []OfferedAction]("refactor/actions")
	ProposeFormat = editorRequest[FormatQuery, []language.TextEdit]("refactor/format")

	LoadFiles = editorRequest[Files, []LoadedFile]("files/load")
	SwapFile  = editorRequest[FileSwap, SwapOutcome]("files/swap")
)

// RenameQuery gives the symbol at a point a new name.
type RenameQuery struct {
	language.Point
	NewName string `json:"newName"`
}

// RenameOutcome is an edit, or the reason why there is none.
type RenameOutcome struct {
	Edit    language.Edit `json:"edit"`
	Refusal string        `json:"refusal,omitempty"`
}

// ActionQuery asks for code actions.
type ActionQuery struct {
	File  paths.Path     `json:"file"`
	Range position.Range `json:"range"`
	Kind  string         `json:"kind,omitempty"`
	// Resolve is how many of the first actions are to work out their edits.
	Resolve int `json:"resolve"`
	// Lend are problems that the editor does not know of. It is told of them for the length of the request.
	Lend []language.Diagnostic `json:"lend,omitempty"`
}

// OfferedAction is an action with the name of the command that the editor would run after its edit.
type OfferedAction struct {
	language.Action
	Command string `json:"command,omitempty"`
	// Unsupported says that the edit holds more than text edits and file operations.
	Unsupported bool `json:"unsupported"`
}

// FormatQuery is a file, or a range of it.
type FormatQuery struct {
	File  paths.Path      `json:"file"`
	Range *position.Range `json:"range,omitempty"`
}

// Obstacle is why a file must not be written.
type Obstacle string

// The obstacles.
const (
	Unsaved  Obstacle = "unsaved"
	ReadOnly Obstacle = "readOnly"
	Changed  Obstacle = "changed"
)

// Values lists the obstacles.
func (Obstacle) Values() []Obstacle { return []Obstacle{Unsaved, ReadOnly, Changed} }

// SwapOutcome is empty if all is well.
type SwapOutcome struct {
	Obstacle Obstacle `json:"obstacle,omitempty"`
	Error    string   `json:"error,omitempty"`
}

// LoadedFile is a file's bytes, with the encoding in which the editor reads them.
type LoadedFile struct {
	workspace.Content
	SwapOutcome
	Encoding string `json:"encoding"`
}

// FileSwap replaces a file's content if that is still From.
type FileSwap struct {
	File paths.Path        `json:"file"`
	From workspace.Content `json:"from"`
	To   workspace.Content `json:"to"`
}
