package protocol

import (
	"deskbridge/core/alert"
	"deskbridge/core/paths"
	"deskbridge/core/workspace"
)

// What the core asks of the window and its files.
var (
	ShowMessage = editorRequest[alert.Message, None]("window/showMessage")
	Ask         = editorRequest[alert.Question, alert.Reply]("window/ask")
	GetView     = editorRequest[None, workspace.ViewState]("window/view")

	// RunOnHost runs a program where the workspace is, and answers with the file that it wrote.
	RunOnHost = editorRequest[HostCommand, string]("host/run")

	StatFiles     = editorRequest[Files, []FileStat]("files/stat")
	ReadDocuments = editorRequest[Files, []DocumentText]("documents/read")
)

// HostCommand is a program whose output goes to a file, since an editor cannot read a hidden terminal.
type HostCommand struct {
	Program string            `json:"program"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	// Output is deleted once it has been read.
	Output    paths.Path `json:"output"`
	TimeoutMs int        `json:"timeoutMs"`
}

// Files is a batch. Its answer has the same order.
type Files struct {
	Files []paths.Path `json:"files,omitempty"`
}

// FileStat describes what a path leads to.
type FileStat struct {
	Kind workspace.EntryKind `json:"kind"`
	// Link says that the last element is a symbolic link.
	Link bool `json:"link"`
	// Real is given only by an adapter that runs where the files are.
	Real paths.Path `json:"real,omitzero"`
}

// DocumentText is a document's text, or why it cannot be read.
type DocumentText struct {
	Text    string `json:"text"`
	Unsaved bool   `json:"unsaved"`
	Error   string `json:"error,omitempty"`
}
