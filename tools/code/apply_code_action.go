package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/tool"
)

type applyCodeActionArgs struct {
	selection
	Title string `json:"title" min:"1" jsonschema:"Or a unique part of it"`
	previewing
}

var applyCodeAction = tool.Define(tool.Spec{
	Name:        "apply_code_action",
	Description: "Apply an action that get_code_actions lists for the same range.",
	Place:       tool.Window, Effect: tool.Edits, Deadline: editDeadline,
}, func(ctx context.Context, call *tool.Call, args applyCodeActionArgs) (string, error) {
	w := call.Workspace
	return args.edit(ctx, w, func() (editPlan, error) {
		at, actions, err := args.actions(ctx, w)
		if err != nil {
			return editPlan{}, err
		}
		action, err := args.choose(actions)
		if err != nil {
			return editPlan{}, err
		}
		proposed, err := w.Language.ActionEdit(ctx, at, action)
		return editPlan{
			origin: at.File, steps: oneStep(proposed), showResult: true,
			done: "Applied: " + titleOf(action), idle: "Nothing to change for: " + titleOf(action),
		}, err
	})
})

// choose prefers a whole title to a part of one.
func (args applyCodeActionArgs) choose(actions []language.Action) (language.Action, error) {
	for _, matches := range []func(title string) bool{
		func(title string) bool { return title == args.Title },
		func(title string) bool { return strings.Contains(strings.ToLower(title), strings.ToLower(args.Title)) },
	} {
		found := slices.DeleteFunc(slices.Clone(actions), func(action language.Action) bool { return !matches(titleOf(action)) })
		if usable := slices.DeleteFunc(slices.Clone(found), func(action language.Action) bool { return action.Opaque }); len(usable) > 1 {
			return language.Action{}, fmt.Errorf("%q is ambiguous. Pass a whole title, or a narrower range:\n%s", args.Title, listActions(usable))
		} else if found = append(usable, found...); len(found) > 0 {
			return found[0], nil
		}
	}
	return language.Action{}, fmt.Errorf("no action here has the title %q.\n%s", args.Title, args.offerActions(actions))
}
