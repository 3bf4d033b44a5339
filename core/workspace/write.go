package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"deskbridge/core/paths"
	"deskbridge/core/text"
)

// Writer changes files where they are.
type Writer interface {
	// BeginWriting waits until no other call is writing, and then catches up with the disk.
	BeginWriting(ctx context.Context) (Writing, error)
}

// Writing is one call's turn to write.
type Writing interface {
	// Load gives files as language servers have seen them since the last catching up, or says why it cannot.
	Load(ctx context.Context, files []paths.Path) ([]Stored, error)
	// Swap writes a file in place, if it still holds from and has no unsaved changes. A failure leaves it as it was.
	Swap(ctx context.Context, file paths.Path, from, to Content) error
	// CatchUp makes the rest of the call see what has been written.
	CatchUp(ctx context.Context) error
	End()
}

// Why a file is not written.
var (
	ErrUnsaved    = errors.New("has unsaved changes in the editor: ask the person to save or revert them")
	ErrReadOnly   = errors.New("is read-only")
	ErrChanged    = errors.New("changed while the edit was being worked out: call again")
	ErrDependency = errors.New("belongs to a dependency")
)

// Content is what a path holds.
type Content struct {
	Exists bool   `json:"exists"`
	Bytes  []byte `json:"bytes,omitempty"`
}

// Stored is a file that is about to be edited, or the reason why it must not be.
type Stored struct {
	Content
	// Encoding is named as in the `files.encoding` setting.
	Encoding string
	Err      error
}

// Editing is one call's edits. They stay or go together, and no other call's come between them.
type Editing struct {
	w       *Workspace
	writing Writing
	// applied has each file once, from before the first edit to after the last.
	applied []Change
}

// BeginEdit must come before the questions that an edit is based on.
func (w *Workspace) BeginEdit(ctx context.Context) (*Editing, error) {
	writing, err := w.documents.BeginWriting(ctx)
	return &Editing{w: w, writing: writing}, err
}

// End lets the next call edit.
func (e *Editing) End() { e.writing.End() }

// CatchUp makes the rest of the call see what has been applied.
func (e *Editing) CatchUp(ctx context.Context) error { return e.writing.CatchUp(ctx) }

// Applied is the sum of what has been written.
func (e *Editing) Applied() []Change {
	return slices.DeleteFunc(slices.Clone(e.applied), Change.isIdle)
}

// Apply writes prepared changes. Once begun it ignores cancellation. After a failure the caller must Abandon.
func (e *Editing) Apply(ctx context.Context, changes []Change) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failures := e.swapAll(ctx, changes, func(c Change) (from, to Content) { return c.before(), c.after() })
	for i, change := range changes {
		if failures[i] != nil {
			continue
		}
		if earlier := slices.IndexFunc(e.applied, func(c Change) bool { return c.File == change.File }); earlier >= 0 {
			e.applied[earlier].After = change.After
		} else {
			e.applied = append(e.applied, change)
		}
	}
	return e.w.refuse(FilesOf(changes), failures)
}

// Abandon takes back all that was applied. Its error gives the cause and the state that the files are in.
func (e *Editing) Abandon(ctx context.Context, cause error) error {
	applied := e.applied
	e.applied = nil
	failures := e.swapAll(ctx, applied, func(c Change) (from, to Content) { return c.after(), c.before() })
	if stuck := e.w.refuse(FilesOf(applied), failures); stuck != nil {
		return fmt.Errorf("%w\nThe edit was taken back, except in these files. Read them before you go on:\n%w", cause, stuck)
	}
	if len(applied) > 0 {
		return fmt.Errorf("%w\nWhat had been written was taken back", cause)
	}
	return cause
}

// parallelWrites hides some of the round trips to a remote host.
const parallelWrites = 8

func (e *Editing) swapAll(ctx context.Context, changes []Change, direction func(Change) (from, to Content)) []error {
	ctx = context.WithoutCancel(ctx)
	failures := make([]error, len(changes))
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for i, change := range changes {
		writes.Go(func() error {
			from, to := direction(change)
			failures[i] = e.writing.Swap(ctx, change.File, from, to)
			return nil
		})
	}
	_ = writes.Wait() // each outcome is in failures
	return failures
}

// refuse names the files that have a reason against them, if any.
func (w *Workspace) refuse(files []paths.Path, reasons []error) error {
	const maxRefusals = 10
	var refusals []error
	for i, reason := range reasons {
		if reason != nil {
			refusals = append(refusals, fmt.Errorf("%s %w", w.Name(files[i]), reason))
		}
	}
	if more := len(refusals) - maxRefusals; more > 0 {
		refusals = append(refusals[:maxRefusals], errors.New("and "+text.Count(more, "more file")))
	}
	return errors.Join(refusals...)
}
