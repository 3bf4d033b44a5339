package intel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
	"deskbridge/core/workspace"
)

// writers is what the calls that write share.
type writers struct {
	turn turn
	// modesBind is set once a remote host is known to need no look at file modes.
	modesBind atomic.Bool
}

// writing is one call's turn to write.
type writing struct {
	*Call
	// serial and doubtful are from the last catching up: the place in the change log, and the documents whose text
	// was not the disk's.
	serial   int
	doubtful map[paths.Path]error
}

// BeginWriting waits for the call's turn.
func (c *Call) BeginWriting(ctx context.Context) (workspace.Writing, error) {
	if err := c.writers.turn.take(ctx); err != nil {
		return nil, err
	}
	w := &writing{Call: c}
	if err := w.CatchUp(ctx); err != nil {
		w.End()
		return nil, err
	}
	return w, nil
}

func (w *writing) End() { w.writers.turn.release() }

func (w *writing) CatchUp(ctx context.Context) error {
	if err := w.pollAgain(ctx); err != nil {
		return err
	}
	polled, err := w.poll(ctx)
	if err != nil {
		return err
	}
	w.changes.mu.Lock()
	defer w.changes.mu.Unlock()
	w.serial, w.doubtful = w.changes.serial, map[paths.Path]error{}
	for _, file := range w.changes.lagging {
		w.doubtful[file] = workspace.ErrChanged
	}
	for _, file := range polled.unsaved {
		w.doubtful[file] = workspace.ErrUnsaved
	}
	return nil
}

// Load reads first and asks what has changed afterwards, so a file with no change is as the server saw it.
func (w *writing) Load(ctx context.Context, files []paths.Path) ([]workspace.Stored, error) {
	var loaded []protocol.LoadedFile
	for batch := range slices.Chunk(files, readBatch) {
		more, err := protocol.LoadFiles.Call(ctx, w.conn, protocol.Files{Files: batch})
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, more...)
	}
	readOnly := w.readOnly(ctx, files)
	if err := w.pollAgain(ctx); err != nil {
		return nil, err
	}
	changes, _ := w.changes.since(w.serial)

	stored := make([]workspace.Stored, len(files))
	for i, file := range files {
		stored[i] = workspace.Stored{Content: loaded[i].Content, Encoding: loaded[i].Encoding, Err: obstacle(loaded[i].SwapOutcome, "read")}
		switch {
		case stored[i].Err != nil:
		case w.doubtful[file] != nil:
			stored[i].Err = w.doubtful[file]
		case readOnly[file]:
			stored[i].Err = workspace.ErrReadOnly
		case slices.ContainsFunc(changes, func(changed change) bool { return changed.covers(file) }):
			stored[i].Err = workspace.ErrChanged
		case countsLinesDifferently(w.serverFor(file), loaded[i].Bytes):
			stored[i].Err = errors.New("holds U+2028 or U+2029, at which TypeScript starts a new line and the editor does not. Write them as escapes first")
		}
	}
	return stored, nil
}

func (w *writing) Swap(ctx context.Context, file paths.Path, from, to workspace.Content) error {
	outcome, err := protocol.SwapFile.Call(ctx, w.conn, protocol.FileSwap{File: file, From: from, To: to})
	if err != nil {
		return fmt.Errorf("may or may not have been written: %w", err)
	}
	return obstacle(outcome, "written")
}

var obstacles = map[protocol.Obstacle]error{
	protocol.Unsaved: workspace.ErrUnsaved, protocol.ReadOnly: workspace.ErrReadOnly, protocol.Changed: workspace.ErrChanged,
}

func obstacle(outcome protocol.SwapOutcome, participle string) error {
	if outcome.Error != "" {
		return fmt.Errorf("cannot be %s: %s", participle, outcome.Error)
	}
	return obstacles[outcome.Obstacle]
}
