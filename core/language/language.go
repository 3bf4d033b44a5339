// Package language is what tools may ask of language servers, whichever back end runs them.
package language

import (
	"context"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// Service answers one tool call. Every answer reflects the writes that finished before the call, and Caveats says
// where that could not be had. A server that is not ready gives an error, never an empty answer.
type Service interface {
	Explorer
	Refactorer

	// Diagnose checks files, and leaves out what is less serious than least.
	Diagnose(ctx context.Context, files []paths.Path, least Level) ([]FileDiagnostics, error)
	// Survey is Diagnose for the files with known problems, the changed ones and those that depend on them.
	Survey(ctx context.Context, least Level) ([]FileDiagnostics, error)
	// AwaitChange returns once diagnostics may differ from those that the call has had.
	AwaitChange(ctx context.Context) error
	// DiagnoseAround is Diagnose for some files and those that depend on them.
	DiagnoseAround(ctx context.Context, files []paths.Path, least Level) ([]FileDiagnostics, error)

	Locations(ctx context.Context, kind LocationKind, at Point) ([]Location, error)
	Outline(ctx context.Context, file paths.Path) ([]Symbol, error)
	// Search finds symbols whose names match loosely.
	Search(ctx context.Context, query string) ([]Symbol, error)

	// Optimistically runs a read, perhaps twice, and gives the outcome of a run that was fresh.
	Optimistically(ctx context.Context, read func(context.Context) error) error
	// Ready names the languages whose servers have answered. It starts none.
	Ready() []string
	// Caveats are about the answers given so far.
	Caveats() []Caveat
}

// Caveat is a reason to doubt an answer.
type Caveat struct {
	Text  string
	Files []paths.Path
}

// Point is a place in a file.
type Point struct {
	File     paths.Path        `json:"file"`
	Position position.Position `json:"position"`
}

// Location is a stretch of a file.
type Location struct {
	File paths.Path `json:"file"`
	// Range is usually a name.
	Range position.Range `json:"range"`
	// Extent is the whole declaration around Range, if the server gives it.
	Extent *position.Range `json:"extent,omitempty"`
}

// Point is where the location starts.
func (l Location) Point() Point { return Point{l.File, l.Range.Start} }

// LocationKind is a way from a symbol to places.
type LocationKind string

// The kinds of location.
const (
	Definition     LocationKind = "definition"
	TypeDefinition LocationKind = "type"
	Implementation LocationKind = "implementation"
	Declaration    LocationKind = "declaration"
	References     LocationKind = "references"
)

// Values lists the kinds.
func (LocationKind) Values() []LocationKind {
	return []LocationKind{Definition, TypeDefinition, Implementation, Declaration, References}
}

// Symbol is a declaration.
type Symbol struct {
	Location
	Name string `json:"name"`
	// Kind is a lower-case word such as "function".
	Kind      string   `json:"kind"`
	Detail    string   `json:"detail,omitempty"`
	Container string   `json:"container,omitempty"`
	Children  []Symbol `json:"children,omitempty"`
}
