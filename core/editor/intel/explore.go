package intel

import (
	"context"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
)

// Hover describes a symbol.
func (c *Call) Hover(ctx context.Context, at language.Point) ([]string, error) {
	return ask(ctx, c, at.File, protocol.GetHover, at)
}

// Signatures describes the call around a place.
func (c *Call) Signatures(ctx context.Context, at language.Point) ([]language.Signature, error) {
	return ask(ctx, c, at.File, protocol.GetSignatures, at)
}

// Related is one level of a hierarchy.
func (c *Call) Related(ctx context.Context, relation language.Relation, at language.Point) ([]language.Family, error) {
	query := func() ([]language.Family, error) {
		return ask(ctx, c, at.File, protocol.GetRelated, protocol.RelationQuery{Point: at, Relation: relation})
	}
	if relation != language.Callers {
		return query()
	}
	search := straySearch[language.Family]{query: query, filesOf: func(family language.Family) []paths.Path {
		files := []paths.Path{family.Head.File}
		for _, caller := range family.Relatives {
			files = append(files, caller.File)
		}
		return files
	}}
	families, err := search.runAt(ctx, c, at)
	if err != nil {
		return nil, err
	}
	t, projects, err := c.severalProjects(ctx, at.File)
	if len(families) > 0 && (t != nil || projects > 0 && len(search.silent) > 0) {
		c.note("TypeScript lists callers within one project only. find_references covers the others")
	}
	return families, err
}

// Annotations are what the editor would draw over a file.
func (c *Call) Annotations(ctx context.Context, kind language.AnnotationKind, file paths.Path, within position.Range) ([]language.Annotation, error) {
	if kind == language.CodeLens {
		if err := c.displaceOutline(ctx, file); err != nil {
			return nil, err
		}
	}
	// The editor opens a file by itself for these two alone.
	if kind != language.InlayHints && kind != language.SelectionRanges {
		if err := c.withServer(ctx, file, func(*server) error {
			_, err := c.hold(ctx, file)
			return err
		}); err != nil {
			return nil, err
		}
	}
	answers, err := ask(ctx, c, file, protocol.GetAnnotations, protocol.AnnotationQuery{File: file, Range: within, Kind: kind})
	if err != nil {
		return nil, err
	}
	if len(answers) == 0 {
		return nil, language.ErrUnsupported
	}
	return answers[0].Annotations, nil
}
