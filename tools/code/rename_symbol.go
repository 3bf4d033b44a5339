package code

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"deskbridge/core/language"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type renameSymbolArgs struct {
	target
	NewName string `json:"newName" min:"1" max:"200"`
	previewing
}

// plausibleName is wider than any one language's names. TypeScript would write whatever it is given.
var plausibleName = regexp.MustCompile(`^(?:r#|[#@'\\]|--)?[\p{L}_$][\p{L}\p{N}\p{M}_$'-]*[?!]?$`)

var renameSymbol = tool.Define(tool.Spec{
	Name:        "rename_symbol",
	Description: "Rename a symbol in every file that uses it. Like all edit tools: saves, all or nothing, and reports new problems.",
	Place:       tool.Window, Effect: tool.Edits, Deadline: editDeadline,
}, func(ctx context.Context, call *tool.Call, args renameSymbolArgs) (string, error) {
	if !plausibleName.MatchString(args.NewName) {
		return "", fmt.Errorf("%q is not a name. Pass the new name alone, without its type or package", args.NewName)
	}
	w := call.Workspace
	return args.edit(ctx, w, func() (editPlan, error) {
		at, err := args.locateForEdit(ctx, w)
		if err != nil {
			return editPlan{}, err
		}
		// A search can lead to a file that a path could not name.
		if _, err := w.ResolveFile(ctx, at.File.String()); err != nil {
			return editPlan{}, err
		}
		document, err := w.Read(ctx, at.File)
		if err != nil {
			return editPlan{}, err
		}
		oldName := nameAt(document, at)
		plan := editPlan{
			origin: at.File, renamed: []string{oldName, args.NewName},
			done: fmt.Sprintf("Renamed %s to %s:", oldName, args.NewName), idle: "Nothing to change: its name is " + oldName + ".",
		}
		if oldName == args.NewName {
			return plan, nil
		}
		proposed, err := renameAtSource(ctx, w, at, oldName, args.NewName)
		plan.steps = oneStep(proposed)
		return plan, err
	})
})

// renameAtSource starts again from the declaration if all that the server would do is import the name under an alias.
// For a dependency's symbol, the alias is all that can be done.
func renameAtSource(ctx context.Context, w *workspace.Workspace, at language.Point, oldName, newName string) (language.Edit, error) {
	proposed, err := w.Language.Rename(ctx, at, newName)
	if err != nil || !slices.ContainsFunc(proposed.Files, func(part language.FileEdit) bool {
		return slices.ContainsFunc(part.Edits, func(one language.TextEdit) bool { return one.Text == oldName+" as "+newName })
	}) {
		return proposed, err
	}
	definitions, err := locationsOf(ctx, w, language.Definition, at)
	if err != nil {
		return language.Edit{}, err
	}
	sources, err := w.Sources(ctx, filesOf(pointsOf(definitions)))
	for _, definition := range pointsOf(definitions) {
		if err == nil && !w.IsDependency(definition.File) && nameAt(sources[definition.File], definition) == oldName {
			return w.Language.Rename(ctx, definition, newName)
		}
	}
	return proposed, err
}
