package code

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const maxActions = 40

var getCodeActions = tool.Define(tool.Spec{
	Name:        "get_code_actions",
	Description: "List quick fixes and refactorings (such as extract function) for a range. With no line: the file's quick fixes.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args selection) (string, error) {
	_, actions, err := args.actions(ctx, call.Workspace)
	if err != nil {
		return "", err
	}
	return args.offerActions(actions), nil
})

// actions are those on offer for the selection, each once.
func (s selection) actions(ctx context.Context, w *workspace.Workspace) (language.Location, []language.Action, error) {
	at, _, err := s.locate(ctx, w)
	if err != nil {
		return at, nil, err
	}
	kind := ""
	if s.Line == 0 {
		kind = language.QuickFix
	}
	offered, err := w.Language.Actions(ctx, at, kind)
	var distinct []language.Action
	for _, action := range offered {
		if !slices.ContainsFunc(distinct, func(known language.Action) bool {
			return known.Title == action.Title && reflect.DeepEqual(known.Edit, action.Edit) && (action.Edit != nil || reflect.DeepEqual(known.Fixes, action.Fixes))
		}) {
			distinct = append(distinct, action)
		}
	}
	return at, distinct, err
}

// offerActions lists the actions that can be applied.
func (s selection) offerActions(actions []language.Action) string {
	actions = slices.DeleteFunc(slices.Clone(actions), func(action language.Action) bool { return action.Opaque })
	switch {
	case len(actions) > 0:
		return listActions(actions)
	case s.Line == 0:
		return "No quick fixes in this file. Pass line for refactorings."
	}
	return "No code actions for this range. To extract, select whole statements or one whole expression."
}

// listActions gives a title on each row, after the place of the problem that it fixes, if any.
func listActions(actions []language.Action) string {
	var rows []string
	for _, action := range actions[:min(len(actions), maxActions)] {
		// Two parts of a kind tell enough, as "refactor.extract" does.
		parts := strings.Split(action.Kind, ".")
		heading := strings.Join(parts[:min(len(parts), 2)], ".")
		if action.Fixes != nil {
			heading = fmt.Sprintf("%s line %d", heading, action.Fixes.Range.Start.Line+1)
		}
		rows = append(rows, strings.TrimLeft(heading+": ", ": ")+titleOf(action))
	}
	if len(rows) < len(actions) {
		rows = append(rows, fmt.Sprintf("[%d of %d. Narrow the range for the rest.]", len(rows), len(actions)))
	}
	return strings.Join(rows, "\n")
}

func titleOf(action language.Action) string {
	return text.Elide(text.OneLine(action.Title), maxLineLength)
}
