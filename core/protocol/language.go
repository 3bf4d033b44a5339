package protocol

import (
	"encoding/json"

	"deskbridge/core/language"
	"deskbridge/core/paths"
)

// What the core asks of the editor's language features. None of these makes sure that its answer is fresh.
var (
	GetDiagnostics = editorRequest[Files, Published]("diagnostics/get")
	GetLocations   = editorRequest[LocationQuery, []language.Location]("language/locations")
	GetOutline     = editorRequest[OneFile, []language.Symbol]("language/outline")
	SearchSymbols  = editorRequest[SymbolQuery, []language.Symbol]("language/search")

	// ExecuteCommand reaches what a language's extension offers beyond the editor's API.
	ExecuteCommand = editorRequest[Command, CommandResult]("commands/execute")
)

// OneFile names a file.
type OneFile struct {
	File paths.Path `json:"file"`
}

// LocationQuery asks for the places that belong to a symbol.
type LocationQuery struct {
	language.Point
	Kind language.LocationKind `json:"kind"`
}

// SymbolQuery is part of a name.
type SymbolQuery struct {
	Query string `json:"query"`
}

// Published is what the Problems view holds for the files asked for or, if none is, for every file with a problem.
type Published struct {
	// Reports counts how often any diagnostics have been published.
	Reports int             `json:"reports"`
	Files   []PublishedFile `json:"files"`
}

// PublishedFile is one file's diagnostics and their history. Each time is in milliseconds before now.
type PublishedFile struct {
	File        paths.Path            `json:"file"`
	Diagnostics []language.Diagnostic `json:"diagnostics"`
	Reported    *int                  `json:"reported,omitempty"`
	// Edited is when the document was last opened or changed.
	Edited *int `json:"edited,omitempty"`
	// Overtaken is how long the document went on changing before the latest report, which may be about any text since.
	Overtaken int `json:"overtaken"`
}

// Command is an editor command with arguments that need no conversion.
type Command struct {
	Command string `json:"command"`
	Args    []any  `json:"args,omitempty"`
}

// CommandResult is a command's value, unless no extension offers the command.
type CommandResult struct {
	Unknown bool            `json:"unknown"`
	Value   json.RawMessage `json:"value,omitempty"`
}
