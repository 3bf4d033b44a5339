package protocol

import (
	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// What the core asks in order to describe code. None of these makes sure that its answer is fresh.
var (
	GetHover       = editorRequest[language.Point, []string]("language/hover")
	GetSignatures  = editorRequest[language.Point, []language.Signature]("language/signatures")
	GetRelated     = editorRequest[RelationQuery, []language.Family]("language/related")
	GetAnnotations = editorRequest[AnnotationQuery, []Annotated]("language/annotations")
)

// RelationQuery asks for one level of a hierarchy.
type RelationQuery struct {
	language.Point
	Relation language.Relation `json:"relation"`
}

// AnnotationQuery asks for one kind of annotation.
type AnnotationQuery struct {
	File  paths.Path              `json:"file"`
	Range position.Range          `json:"range"`
	Kind  language.AnnotationKind `json:"kind"`
}

// Annotated is a provider's answer. There is none if the editor can tell that the language has no provider.
type Annotated struct {
	Annotations []language.Annotation `json:"annotations"`
}
