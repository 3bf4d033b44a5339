package workspace

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"deskbridge/core/paths"
)

// ErrOtherCheckout keeps an edit from crossing between a nested git worktree and the checkout around it.
var ErrOtherCheckout = errors.New("is in another git checkout, and an edit stays within one")

// worktreePointer is the `.git` file of a linked worktree. A submodule's leads to "modules" instead.
var worktreePointer = regexp.MustCompile(`^gitdir: .*/worktrees/[^/]+$`)

// Worktree is the linked git worktree, nested in the workspace, that the agent works in. It is zero if there is none.
func (w *Workspace) Worktree(ctx context.Context) (paths.Path, error) {
	worktrees, err := w.worktreesOf(ctx, []paths.Path{w.base})
	if err != nil {
		return paths.Path{}, err
	}
	return worktrees[0], nil
}

// worktreesOf gives the nearest such worktree at or above each directory.
func (w *Workspace) worktreesOf(ctx context.Context, directories []paths.Path) ([]paths.Path, error) {
	markers := make([][]paths.Path, len(directories))
	for i, dir := range directories {
		for ; dir.OnDisk() && w.holdsReal(dir.Dir()) && dir != dir.Dir(); dir = dir.Dir() {
			markers[i] = append(markers[i], dir.Join(".git"))
		}
	}
	candidates := paths.Unique(slices.Concat(markers...))
	entries, err := w.documents.Inspect(ctx, candidates)
	if err != nil {
		return nil, err
	}
	var pointers []paths.Path
	for i, entry := range entries {
		if entry.Kind == File {
			pointers = append(pointers, candidates[i])
		}
	}
	documents, err := w.documents.Read(ctx, pointers)
	linked := map[paths.Path]bool{}
	for i, document := range documents {
		linked[pointers[i]] = document.Err == nil && worktreePointer.MatchString(document.Text.Line(0))
	}
	worktrees := make([]paths.Path, len(directories))
	for i, above := range markers {
		if nearest := slices.IndexFunc(above, func(marker paths.Path) bool { return linked[marker] }); nearest >= 0 {
			worktrees[i] = above[nearest].Dir()
		}
	}
	return worktrees, err
}

// strays gives ErrOtherCheckout for the files that are not in the agent's worktree or, if it is in none, not in the
// same checkout as the file that the edit starts from.
func (w *Workspace) strays(ctx context.Context, origin paths.Path, files []paths.Path) ([]error, error) {
	directories := []paths.Path{w.base, origin.Dir()}
	for _, file := range files {
		directories = append(directories, file.Dir())
	}
	worktrees, err := w.worktreesOf(ctx, directories)
	if err != nil {
		return nil, err
	}
	home := worktrees[1]
	if own := worktrees[0]; !own.IsZero() {
		// Another folder of the workspace is no part of the checkout around it.
		_, around, _ := w.Hold(own.Dir())
		if _, within := origin.Within(around); within {
			home = own
		}
	}
	reasons := make([]error, len(files))
	for i, worktree := range worktrees[2:] {
		if worktree != home {
			reasons[i] = ErrOtherCheckout
		}
	}
	return reasons, nil
}
