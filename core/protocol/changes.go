package protocol

import "deskbridge/core/paths"

// What the core uses to bring the editor and its language servers up to date with the disk.
var (
	// GetChanges answers once it knows of every write that finished before the request.
	GetChanges = editorRequest[ChangesQuery, Changes]("files/changes")
	// FlushWatcher answers once the editor's own file watcher has told its listeners of those writes.
	FlushWatcher = editorRequest[None, None]("files/flush")
	FindFiles    = editorRequest[FileSearch, []paths.Path]("files/find")
	// WriteScratch writes files to a private folder beside the workspace, and answers with that folder.
	WriteScratch = editorRequest[ScratchFiles, paths.Path]("files/scratch")

	// SettleDocuments waits for the open documents at or under these paths to match the disk.
	SettleDocuments = editorRequest[Files, Settled]("documents/settle")
	// NudgeDocuments opens and closes files, which makes a language server read them again.
	NudgeDocuments = editorRequest[Files, None]("documents/nudge")
	// HoldDocuments opens files with no tab. The editor closes them after some minutes.
	HoldDocuments = editorRequest[Files, []HeldDocument]("documents/hold")
)

// ChangesQuery asks for what is new.
type ChangesQuery struct {
	// Journal and Since are from the previous answer.
	Journal string `json:"journal"`
	Since   int    `json:"since"`
}

// Changes lists each changed path once.
type Changes struct {
	Journal string       `json:"journal"`
	Cursor  int          `json:"cursor"`
	Changes []FileChange `json:"changes"`
	// Lost says that more has changed than the list holds.
	Lost bool `json:"lost"`
	// Unwatched says that there are directories in which a write goes unseen.
	Unwatched bool `json:"unwatched"`
	// Beside says that the answer comes from where the files are, and so that tsserver has our plugin.
	Beside bool `json:"beside"`
	// Tabs are the files that the person has open, and Unsaved the documents that differ from the disk.
	Tabs    []paths.Path `json:"tabs"`
	Unsaved []paths.Path `json:"unsaved"`
}

// ChangeKind is what last happened to a path.
type ChangeKind string

// The kinds of change. A file that was replaced by a rename may count as created.
const (
	Created  ChangeKind = "created"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Values lists the kinds.
func (ChangeKind) Values() []ChangeKind { return []ChangeKind{Created, Modified, Deleted} }

// FileChange is one path that changed. A directory stands for everything in it.
type FileChange struct {
	File      paths.Path `json:"file"`
	Kind      ChangeKind `json:"kind"`
	Directory bool       `json:"directory"`
	AgeMs     int        `json:"ageMs"`
}

// FileSearch is a glob within the workspace's folders.
type FileSearch struct {
	// Under narrows it to one directory.
	Under   paths.Path `json:"under,omitzero"`
	Include string     `json:"include"`
	Exclude string     `json:"exclude"`
	Limit   int        `json:"limit"`
}

// ScratchFiles maps names to contents.
type ScratchFiles struct {
	Files map[string]string `json:"files"`
}

// Settled lists the open documents that were looked at, and those of them that still differ from the disk.
type Settled struct {
	Open    []paths.Path `json:"open"`
	Lagging []paths.Path `json:"lagging"`
}

// HeldDocument says why a file would not open, if so.
type HeldDocument struct {
	Error string `json:"error,omitempty"`
}
