package code

import (
	"context"
	"errors"
	"strings"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

var editingTools = []*tool.Tool{getCodeActions, applyCodeAction, renameSymbol, replaceSymbol, formatDocument}

// editDeadline leaves time for a check before the edit and one after it.
const editDeadline = 55 * time.Second

// previewing is an argument of every tool that edits.
type previewing struct {
	Preview bool `json:"preview,omitempty" jsonschema:"Only show the diff"`
}

// editPlan is what a tool wants done.
type editPlan struct {
	// origin is the file in which the edit was asked for.
	origin paths.Path
	steps  []editStep
	// done heads the answer, and idle is the answer when nothing changes.
	done, idle string
	// showResult adds a short diff, for an edit whose outcome the agent cannot foresee.
	showResult bool
	// renamed are the old and the new name. A problem is not new because its message has the other one.
	renamed []string
}

// editStep proposes an edit to the files as the steps before it have left them.
type editStep struct {
	name    string
	propose func() (language.Edit, error)
}

func oneStep(proposed language.Edit) []editStep {
	return []editStep{{propose: func() (language.Edit, error) { return proposed, nil }}}
}

// edit makes a plan once no other call is editing, and carries it out or shows it.
func (p previewing) edit(ctx context.Context, w *workspace.Workspace, makePlan func() (editPlan, error)) (string, error) {
	editing, err := w.BeginEdit(ctx)
	if err != nil {
		return "", err
	}
	defer editing.End()
	plan, err := makePlan()
	switch {
	case err != nil:
		return "", err
	case p.Preview:
		return plan.preview(ctx, w, editing)
	}

	before, err := plan.apply(ctx, w, editing)
	if err != nil {
		return "", editing.Abandon(ctx, err)
	}
	// The edit stands from here on, so nothing below may fail the call.
	changes := editing.Applied()
	if len(changes) == 0 {
		return plan.idle, nil
	}
	return plan.done + "\n" + summarizeChanges(w, changes, plan.showResult) + "\n" + before.introduced(ctx, w, editing, plan.renamed), nil
}

func (plan editPlan) prepare(ctx context.Context, editing *workspace.Editing, step editStep) ([]workspace.Change, error) {
	proposed, err := step.propose()
	if err != nil {
		return nil, err
	}
	changes, err := editing.Prepare(ctx, plan.origin, proposed)
	if err != nil && ctx.Err() == nil {
		err = errors.Join(errRefused, err)
	}
	return changes, err
}

var errRefused = errors.New("the edit is refused:") //nolint:revive,staticcheck // the reasons follow, one to a line

// apply gives the problems that there were before it wrote.
func (plan editPlan) apply(ctx context.Context, w *workspace.Workspace, editing *workspace.Editing) (baseline, error) {
	var before baseline
	for _, step := range plan.steps {
		wrote := len(editing.Applied()) > 0
		if wrote {
			if err := editing.CatchUp(ctx); err != nil {
				return before, err
			}
		}
		changes, err := plan.prepare(ctx, editing, step)
		if err != nil {
			return before, err
		}
		if len(changes) == 0 {
			continue
		}
		if !wrote {
			before = takeBaseline(ctx, w, workspace.FilesOf(changes))
		}
		if err := editing.Apply(ctx, changes); err != nil {
			return before, err
		}
	}
	return before, nil
}

// preview works out every step on the present text, since a language server cannot be asked about any other.
func (plan editPlan) preview(ctx context.Context, w *workspace.Workspace, editing *workspace.Editing) (string, error) {
	var parts []string
	for _, step := range plan.steps {
		changes, err := plan.prepare(ctx, editing, step)
		if err != nil {
			return "", err
		}
		if len(changes) == 0 {
			continue
		}
		part := previewChanges(w, changes, previewBytes/len(plan.steps))
		if len(plan.steps) > 1 {
			part = "# " + step.name + ", by itself\n" + part
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return plan.idle, nil
	}
	return "Preview, nothing written:\n" + strings.Join(parts, "\n"), nil
}

// locateForEdit keeps the search for a name within the git worktree that the agent is in.
func (t target) locateForEdit(ctx context.Context, w *workspace.Workspace) (language.Point, error) {
	if t.Path == "" && t.Line == 0 {
		worktree, err := w.Worktree(ctx)
		if err != nil {
			return language.Point{}, err
		}
		t.Path = worktree.String()
	}
	return t.locate(ctx, w)
}
