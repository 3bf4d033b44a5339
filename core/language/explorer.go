package language

import (
	"context"
	"errors"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// ErrUnsupported means that the server lacks a feature. A back end that cannot tell gives an empty answer instead.
var ErrUnsupported = errors.New("the language server does not offer this")

// Explorer describes code.
type Explorer interface {
	// Hover is Markdown about the symbol at a place.
	Hover(ctx context.Context, at Point) ([]string, error)
	// Signatures are the overloads of the call around a place.
	Signatures(ctx context.Context, at Point) ([]Signature, error)
	// Related is one level of a hierarchy. It is empty if the server has no such hierarchy for the place.
	Related(ctx context.Context, relation Relation, at Point) ([]Family, error)
	// Annotations may reach beyond the range. Selection ranges are those around its start, the smallest first.
	Annotations(ctx context.Context, kind AnnotationKind, file paths.Path, within position.Range) ([]Annotation, error)
}

// Signature is one way to call a function.
type Signature struct {
	Label string `json:"label"`
	// Active marks the overload in use. Only that one has the other fields.
	Active bool `json:"active"`
	// Parameter is the one being written.
	Parameter     string `json:"parameter,omitempty"`
	Documentation string `json:"documentation,omitempty"`
}

// Relation is a direction in a hierarchy.
type Relation string

// The relations.
const (
	Callers    Relation = "callers"
	Callees    Relation = "callees"
	Supertypes Relation = "supertypes"
	Subtypes   Relation = "subtypes"
)

// Values lists the relations.
func (Relation) Values() []Relation { return []Relation{Callers, Callees, Supertypes, Subtypes} }

// Family is a symbol with its direct relatives.
type Family struct {
	Head      Symbol     `json:"head"`
	Relatives []Relative `json:"relatives"`
}

// Relative is a caller, callee, supertype or subtype.
type Relative struct {
	Symbol
	// Calls are in the caller's file.
	Calls []position.Range `json:"calls,omitempty"`
}

// AnnotationKind is something that an editor draws over code.
type AnnotationKind string

// The kinds of annotation.
const (
	InlayHints      AnnotationKind = "inlay_hints"
	CodeLens        AnnotationKind = "code_lens"
	SemanticTokens  AnnotationKind = "semantic_tokens"
	Folding         AnnotationKind = "folding"
	SelectionRanges AnnotationKind = "selection_ranges"
	Links           AnnotationKind = "links"
)

// Values lists the kinds.
func (AnnotationKind) Values() []AnnotationKind {
	return []AnnotationKind{InlayHints, CodeLens, SemanticTokens, Folding, SelectionRanges, Links}
}

// Annotation is a label on a stretch of a file. A link's is the URI that it leads to.
type Annotation struct {
	Range position.Range `json:"range"`
	Label string         `json:"label,omitempty"`
}
