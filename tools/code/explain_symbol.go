package code

import (
	"context"
	"fmt"

	"deskbridge/core/language"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const explainedPlaces = 15

var explainSymbol = tool.Define(tool.Spec{
	Name:        "explain_symbol",
	Description: "Show a symbol's type, docs, source, callers and references in one call.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args targets) (string, error) {
	type section func(context.Context, *workspace.Workspace, language.Point) (string, error)
	return args.each(ctx, call, func(at language.Point) (string, error) {
		sections := []section{describe, explainDefinition, explainCallers, explainReferences}
		parts, err := mapConcurrently(ctx, sections, func(ctx context.Context, explain section) (string, error) {
			return explain(ctx, call.Workspace, at)
		})
		if answer := joinLines(parts...); answer != "" || err != nil {
			return answer, err
		}
		return nothingAt(ctx, call.Workspace, "symbol", at)
	})
})

func explainDefinition(ctx context.Context, w *workspace.Workspace, at language.Point) (string, error) {
	found, err := locationsOf(ctx, w, language.Definition, at)
	if len(found) == 0 {
		return "", err
	}
	declarations, err := showDeclarations(ctx, w, found)
	return "Defined at " + declarations, err
}

func explainCallers(ctx context.Context, w *workspace.Workspace, at language.Point) (string, error) {
	family, err := familyOf(ctx, w, language.Callers, at)
	if family == nil {
		return "", err
	}
	if len(family.Relatives) == 0 {
		return "No callers", nil
	}
	names := make([]string, len(family.Relatives))
	for i, caller := range family.Relatives {
		names[i] = namedPlace(w, caller.Symbol)
	}
	return "Callers: " + text.List(names, explainedPlaces), nil
}

func explainReferences(ctx context.Context, w *workspace.Workspace, at language.Point) (string, error) {
	found, _, err := referencesTo(ctx, w, at)
	if len(found) == 0 {
		return "", err
	}
	shown, more := found[:min(len(found), explainedPlaces)], ""
	if len(shown) < len(found) {
		more = fmt.Sprintf("[%d of %d. find_references has the rest.]", len(shown), len(found))
	}
	sources, err := w.Sources(ctx, filesOf(shown))
	return joinLines(text.Count(len(found), "reference")+":", groupByFile(w, shown, sources).render(wholeLine/2), more), err
}
