package code

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"deskbridge/core/edit"
	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type formatDocumentArgs struct {
	selectedLines
	OrganizeImports bool `json:"organizeImports,omitempty"`
	FixAll          bool `json:"fixAll,omitempty" jsonschema:"Apply safe automatic fixes"`
	previewing
}

// maxFixes fit in one call. Some servers offer an action for each problem, and each is a write and a check.
const maxFixes = 10

var formatDocument = tool.Define(tool.Spec{
	Name:        "format_document",
	Description: "Format a file or some lines with the editor's formatter.",
	Place:       tool.Window, Effect: tool.Edits, Deadline: editDeadline,
}, func(ctx context.Context, call *tool.Call, args formatDocumentArgs) (string, error) {
	w := call.Workspace
	return args.edit(ctx, w, func() (editPlan, error) {
		at, source, err := selection{selectedLines: args.selectedLines}.locate(ctx, w)
		if err != nil {
			return editPlan{}, err
		}
		plan := editPlan{origin: at.File, done: "Changed:", idle: "Nothing to change. (A formatter may also pass over a file with syntax errors.)"}
		if args.FixAll {
			plan.steps, err = args.sourceSteps(ctx, w, language.FixAll)
		}
		if len(plan.steps) > maxFixes {
			plan.done = fmt.Sprintf("Changed, with %d of %d fixes (call again for the rest):", maxFixes, len(plan.steps))
			plan.steps = plan.steps[:maxFixes]
		}
		if args.OrganizeImports && err == nil {
			var organizers []editStep
			organizers, err = args.sourceSteps(ctx, w, language.OrganizeImports)
			// A second one would undo the first.
			plan.steps = append(plan.steps, organizers[:min(len(organizers), 1)]...)
		}

		// Lines are formatted while their numbers still hold, and a whole file once the other steps have had their say.
		if args.Line > 0 {
			plan.steps = slices.Insert(plan.steps, 0, editStep{"Format", func() (language.Edit, error) { return formatLines(ctx, w, at, source) }})
			return plan, err
		}
		plan.steps = append(plan.steps, editStep{"Format", func() (language.Edit, error) {
			edits, err := w.Language.Format(ctx, at.File, nil)
			return language.EditOf(at.File, edits...), err
		}})
		return plan, err
	})
})

// sourceSteps has a step for each action of a kind that works on the whole file.
func (args formatDocumentArgs) sourceSteps(ctx context.Context, w *workspace.Workspace, kind string) ([]editStep, error) {
	list := func(kind string) (language.Location, []language.Action, error) {
		whole, _, err := selection{selectedLines: selectedLines{Path: args.Path}}.locate(ctx, w)
		if err != nil {
			return whole, nil, err
		}
		actions, err := w.Language.Actions(ctx, whole, kind)
		return whole, actions, err
	}
	_, actions, err := list(kind)
	steps := make([]editStep, len(actions))
	for i, action := range actions {
		steps[i] = editStep{titleOf(action), func() (language.Edit, error) {
			// An earlier step may have changed the text.
			whole, current, err := list(action.Kind)
			same := slices.IndexFunc(current, func(other language.Action) bool { return other.Title == action.Title })
			if same < 0 || err != nil {
				return language.Edit{}, err
			}
			return w.Language.ActionEdit(ctx, whole, current[same])
		}}
	}
	return steps, err
}

// formatLines falls back on a part of the whole file's edits, for a formatter that knows no ranges.
func formatLines(ctx context.Context, w *workspace.Workspace, at language.Location, source *position.Text) (language.Edit, error) {
	lines := at.Range
	lines.Start.Character = 0
	edits, err := w.Language.Format(ctx, at.File, &lines)
	if len(edits) > 0 || err != nil {
		return language.EditOf(at.File, edits...), err
	}
	if edits, err = w.Language.Format(ctx, at.File, nil); err != nil {
		return language.Edit{}, err
	}
	edits, separable := edit.OnLines(source, edits, lines.Start.Line, lines.End.Line)
	if !separable {
		return language.Edit{}, errors.New("this formatter works on whole files, and its changes to these lines cannot be made alone. Leave out line")
	}
	return language.EditOf(at.File, edits...), nil
}
