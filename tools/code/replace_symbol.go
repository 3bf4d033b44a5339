package code

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/edit"
	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type replaceSymbolArgs struct {
	target
	Text  string `json:"text" jsonschema:"Whole declaration, keywords included. Old doc comment and decorators stay unless it has its own"`
	Where string `json:"where,omitempty" enum:"replace,before,after" default:"replace"`
	previewing
}

var replaceSymbol = tool.Define(tool.Spec{
	Name:        "replace_symbol",
	Description: "Replace a declaration, or insert next to it, without quoting the old text.",
	Place:       tool.Window, Effect: tool.Edits, Deadline: editDeadline,
}, func(ctx context.Context, call *tool.Call, args replaceSymbolArgs) (string, error) {
	blank := strings.TrimSpace(args.Text) == ""
	if blank && args.Where != "replace" {
		return "", errors.New("text is empty, so there is nothing to insert")
	}
	w := call.Workspace
	return args.edit(ctx, w, func() (editPlan, error) {
		symbol, source, err := args.declaration(ctx, w)
		if err != nil {
			return editPlan{}, err
		}
		declared := edit.NewDeclaration(source, extentOf(symbol.Location), symbol.Range.Start.Line)
		verb, change := "Replaced", declared.Replace
		switch {
		case args.Where == "before":
			verb, change = "Inserted before", declared.InsertBefore
		case args.Where == "after":
			verb, change = "Inserted after", declared.InsertAfter
		case blank:
			verb = "Removed"
		}
		return editPlan{
			origin: symbol.File, steps: oneStep(language.EditOf(symbol.File, change(args.Text))),
			done: verb + " " + label(symbol) + ":", idle: "Nothing to change: that is its text already.",
		}, nil
	})
})

// declaration finds the target in its file's outline. From a use, it goes to the definition first.
func (t target) declaration(ctx context.Context, w *workspace.Workspace) (language.Symbol, *position.Text, error) {
	at, err := t.locateForEdit(ctx, w)
	if err != nil {
		return language.Symbol{}, nil, err
	}
	found, source, err := declaredAt(ctx, w, at)
	if err == nil && len(found) == 0 {
		var definitions []language.Location
		if definitions, err = locationsOf(ctx, w, language.Definition, at); len(definitions) > 0 {
			t.Line = 0
			found, source, err = declaredAt(ctx, w, definitions[0].Point())
		}
	}
	switch {
	case err != nil:
		return language.Symbol{}, nil, err
	case len(found) == 0:
		return language.Symbol{}, nil, fmt.Errorf("%s is not in its file's outline, so its extent is not known. Replace the declaration around it", t)
	case len(found) == 1 || t.Line > 0:
		return found[0], source, nil
	}
	points := make([]language.Point, len(found))
	for i, symbol := range found {
		points[i] = symbol.Point()
	}
	list, err := listPlaces(ctx, w, points, maxCandidates)
	return language.Symbol{}, nil, errors.Join(err, fmt.Errorf("%s has several declarations. Add the path and line of one:\n%s", t, list))
}

// declaredAt gives the symbol whose name is at a place, then the others of its full name, such as overloads.
func declaredAt(ctx context.Context, w *workspace.Workspace, at language.Point) ([]language.Symbol, *position.Text, error) {
	if _, err := w.ResolveFile(ctx, at.File.String()); err != nil {
		return nil, nil, err
	}
	document, err := w.Read(ctx, at.File)
	if err != nil {
		return nil, nil, err
	}
	outline, err := w.Language.Outline(ctx, at.File)
	word := position.WordAt(document.Text, at.Position)
	byName, hit := map[string][]language.Symbol{}, ""
	walkSymbols(outline, nil, func(symbol language.Symbol, name qualifiedName) {
		if !name.endsWith(qualifiedName{word}) || len(parseName(symbol.Name)) == 0 {
			return
		}
		full := strings.Join(name, ".")
		if symbol.Range.Contains(at.Position) {
			hit, byName[full] = full, slices.Insert(byName[full], 0, symbol)
		} else {
			byName[full] = append(byName[full], symbol)
		}
	})
	return byName[hit], document.Text, err
}
