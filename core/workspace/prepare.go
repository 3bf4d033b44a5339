package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"deskbridge/core/edit"
	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/text"
)

// Change is what an edit does to one file.
type Change struct {
	File          paths.Path
	Before, After edit.File
	Created       bool
}

func (c Change) before() Content { return Content{Exists: !c.Created, Bytes: c.Before.Bytes} }
func (c Change) after() Content  { return Content{Exists: true, Bytes: c.After.Bytes} }
func (c Change) isIdle() bool    { return !c.Created && bytes.Equal(c.Before.Bytes, c.After.Bytes) }

// FilesOf lists the changed files.
func FilesOf(changes []Change) []paths.Path {
	files := make([]paths.Path, len(changes))
	for i, change := range changes {
		files[i] = change.File
	}
	return files
}

// Prepare checks all of an edit that was asked for in the file origin, and works out the new bytes. It writes nothing.
func (e *Editing) Prepare(ctx context.Context, origin paths.Path, proposed language.Edit) ([]Change, error) {
	if len(proposed.Removed) > 0 {
		names := make([]string, len(proposed.Removed))
		for i, file := range proposed.Removed {
			names[i] = e.w.Name(file)
		}
		return nil, fmt.Errorf("it would move or delete %s, which Deskbridge does not do. "+
			"Do that yourself, then call get_diagnostics to find what it broke", text.List(names, 5))
	}
	byFile := mergeByFile(proposed.Files)
	files := slices.SortedFunc(maps.Keys(byFile), paths.Path.Compare)
	if len(files) == 0 {
		return nil, nil
	}
	entries, err := e.w.admit(ctx, origin, files)
	if err != nil {
		return nil, err
	}
	stored, err := e.writing.Load(ctx, files)
	if err != nil {
		return nil, err
	}

	var changes []Change
	reasons := make([]error, len(files))
	byRealPath := map[paths.Path]Change{}
	for i, file := range files {
		change, err := splice(stored[i], byFile[file])
		twin, linked := byRealPath[entries[i].Real]
		switch {
		case err != nil:
			reasons[i] = err
		case change.isIdle():
		case !linked:
			byRealPath[entries[i].Real] = change
			changes = append(changes, change)
		case !bytes.Equal(twin.After.Bytes, change.After.Bytes):
			reasons[i] = fmt.Errorf("is the same file as %s, but gets other edits", e.w.Name(twin.File))
		}
	}
	return changes, e.w.refuse(files, reasons)
}

func mergeByFile(parts []language.FileEdit) map[paths.Path]language.FileEdit {
	byFile := map[paths.Path]language.FileEdit{}
	for _, part := range parts {
		if known, seen := byFile[part.File]; seen {
			part.Edits = append(known.Edits, part.Edits...)
			part.MayBeNew, part.MustBeNew = part.MayBeNew || known.MayBeNew, part.MustBeNew || known.MustBeNew
		}
		if len(part.Edits) > 0 || part.MayBeNew || part.MustBeNew {
			byFile[part.File] = part
		}
	}
	return byFile
}

// admit refuses by their places the files that are not the agent's to edit, before any of them is read.
func (w *Workspace) admit(ctx context.Context, origin paths.Path, files []paths.Path) ([]Entry, error) {
	entries, err := w.documents.Inspect(ctx, files)
	if err != nil {
		return nil, err
	}
	reasons := make([]error, len(files))
	resolved := make([]paths.Path, len(files))
	for i, file := range files {
		resolved[i], _, _ = w.Hold(entries[i].Real)
		switch refusal := w.refusal(file, entries[i]); {
		case refusal != nil && !errors.Is(refusal, ErrMissing):
			reasons[i] = refusal
		case w.IsDependency(resolved[i]):
			reasons[i] = ErrDependency
		}
	}
	if err := w.refuse(files, reasons); err != nil {
		return nil, err
	}
	reasons, err = w.strays(ctx, origin, resolved)
	return entries, cmp.Or(err, w.refuse(files, reasons))
}

func splice(stored Stored, proposed language.FileEdit) (Change, error) {
	switch {
	case stored.Err != nil:
		return Change{}, stored.Err
	case stored.Exists && proposed.MustBeNew:
		return Change{}, errors.New("exists already, and the edit would replace it")
	case !stored.Exists && !proposed.MayBeNew && !proposed.MustBeNew:
		return Change{}, ErrMissing
	}
	before, err := edit.Decode(stored.Bytes, stored.Encoding)
	if err != nil {
		return Change{}, err
	}
	after, err := before.Splice(proposed.Edits)
	return Change{File: proposed.File, Before: before, After: after, Created: !stored.Exists}, err
}
