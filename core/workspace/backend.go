package workspace

import (
	"context"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// Backend is whatever holds a workspace open.
type Backend interface {
	Info() Info
	// Begin starts one tool call.
	Begin() Session
}

// Session is a back end for the length of one tool call.
type Session struct {
	Documents Documents
	View      View
	Language  language.Service
}

// Documents reads files where they are. Each answer is in the order of the files asked for.
type Documents interface {
	Writer

	Inspect(ctx context.Context, files []paths.Path) ([]Entry, error)
	// Read gives what language servers see: the unsaved text if there is one, else the disk's.
	Read(ctx context.Context, files []paths.Path) ([]Document, error)
	// SourceFiles lists the source files, less installed dependencies.
	SourceFiles(ctx context.Context) ([]paths.Path, error)
}

// EntryKind is what a path leads to.
type EntryKind string

// The kinds of entry.
const (
	Missing   EntryKind = "missing"
	File      EntryKind = "file"
	Directory EntryKind = "directory"
)

// Values lists the kinds.
func (EntryKind) Values() []EntryKind { return []EntryKind{Missing, File, Directory} }

// Entry is a path on disk.
type Entry struct {
	Kind EntryKind
	// Real is the path with its symbolic links resolved. It is zero if there is a link that cannot be followed.
	Real paths.Path
}

// Document is a file's text, or the reason why there is none.
type Document struct {
	Text    *position.Text
	Unsaved bool
	Err     error
}
