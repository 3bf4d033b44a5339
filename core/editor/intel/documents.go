package intel

import (
	"context"
	"errors"
	"os"
	"slices"

	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
	"deskbridge/core/workspace"
)

// Read gives the text that language servers see.
func (c *Call) Read(ctx context.Context, files []paths.Path) ([]workspace.Document, error) {
	polled, err := c.poll(ctx)
	if err != nil {
		return nil, err
	}
	saved := func(file paths.Path) bool { return file.OnDisk() && !slices.Contains(polled.unsaved, file) }
	sizeOf := func(document workspace.Document) int {
		if document.Text == nil || document.Unsaved {
			return -1
		}
		return len(document.Text.String())
	}
	return c.texts.load(files, saved, sizeOf, func(files []paths.Path) ([]workspace.Document, error) {
		return c.readUncached(ctx, files)
	})
}

func (c *Call) readUncached(ctx context.Context, files []paths.Path) ([]workspace.Document, error) {
	texts, err := protocol.ReadDocuments.Call(ctx, c.conn, protocol.Files{Files: files})
	documents := make([]workspace.Document, len(texts))
	for i, read := range texts {
		if read.Error != "" {
			documents[i].Err = errors.New(read.Error)
		} else {
			documents[i] = workspace.Document{Text: position.NewText(read.Text), Unsaved: read.Unsaved}
		}
	}
	return documents, err
}

// Inspect says what paths lead to.
func (c *Call) Inspect(ctx context.Context, files []paths.Path) ([]workspace.Entry, error) {
	if c.info().Host == paths.Local {
		entries := make([]workspace.Entry, len(files))
		for i, file := range files {
			entries[i] = inspectLocal(file)
		}
		return entries, nil
	}
	if _, err := c.poll(ctx); err != nil {
		return nil, err
	}
	const entrySize = 256
	return c.entries.load(files, paths.Path.OnDisk, func(workspace.Entry) int { return entrySize },
		func(files []paths.Path) ([]workspace.Entry, error) { return c.inspectRemote(ctx, files) })
}

func inspectLocal(file paths.Path) workspace.Entry {
	entry := workspace.Entry{Kind: workspace.Missing, Real: file.Real()}
	if file.Host() != paths.Local {
		return entry
	}
	if info, err := os.Stat(file.String()); err == nil && info.IsDir() {
		entry.Kind = workspace.Directory
	} else if err == nil && info.Mode().IsRegular() {
		entry.Kind = workspace.File
	}
	return entry
}

// inspectRemote looks at every step down from the folder: from this side, the editor tells only whether the last
// element of a path is a link.
func (c *Call) inspectRemote(ctx context.Context, files []paths.Path) ([]workspace.Entry, error) {
	info := c.info()
	steps := make([][]paths.Path, len(files))
	for i, file := range files {
		// A file of this machine is none of a remote window's business.
		if file.Host() != info.Host {
			continue
		}
		steps[i] = []paths.Path{file}
		if spelled, folder, held := info.Hold(file); held && spelled != folder {
			for parent := spelled.Dir(); parent != folder; parent = parent.Dir() {
				steps[i] = append(steps[i], parent)
			}
		}
	}
	asked := paths.Unique(slices.Concat(steps...))
	stats, err := protocol.StatFiles.Call(ctx, c.conn, protocol.Files{Files: asked})
	if err != nil {
		return nil, err
	}
	statOf := make(map[paths.Path]protocol.FileStat, len(asked))
	for i, stat := range stats {
		statOf[asked[i]] = stat
	}

	entries := make([]workspace.Entry, len(files))
	for i, file := range files {
		stat, known := statOf[file]
		entries[i] = workspace.Entry{Kind: stat.Kind, Real: stat.Real}
		linked := slices.ContainsFunc(steps[i], func(step paths.Path) bool {
			return statOf[step].Link && !slices.Contains(info.Folders, step)
		})
		if known && stat.Real.IsZero() && !linked {
			entries[i].Real = file
		}
	}
	return entries, nil
}
