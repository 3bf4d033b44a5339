package intel

import (
	"context"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// outlineCaches stand for what the TypeScript extension remembers: its latest outline, once for TypeScript and once
// for JavaScript, by URI and version. A closed file has version 1 each time that it is opened, so after a write it
// would get its old outline, and its old code lenses. Only the outline of another file displaces that.
type outlineCaches struct {
	displacing turn
	// serials say up to where in the change log each cache is known to be right.
	serials map[bool]int
}

func isJavaScript(file paths.Path) bool { return strings.Contains(file.Ext(), "js") }

// displaceOutline makes the next outline of a file reflect every write.
func (c *Call) displaceOutline(ctx context.Context, file paths.Path) error {
	t, isTypeScript := c.serverFor(file).dialect.(*typeScript)
	if !isTypeScript || !c.info().Trusted {
		return nil
	}
	sources, err := c.SourceFiles(ctx)
	if err != nil {
		return err
	}
	caches, cache := &t.outlines, isJavaScript(file)
	if err := caches.displacing.take(ctx); err != nil {
		return err
	}
	defer caches.displacing.release()

	shares := func(other paths.Path) bool { return t.serves(other) && isJavaScript(other) == cache }
	changes, serial := c.changes.since(caches.serials[cache])
	if slices.ContainsFunc(changes, func(changed change) bool { return changed.Directory || shares(changed.File) }) {
		other, err := c.neighbour(ctx, file, keep(sources, shares))
		if err == nil {
			// Through ask, so that it has caught up: its outline is the one that stays in the cache.
			_, err = ask(ctx, c, file, protocol.GetOutline, protocol.OneFile{File: other})
		}
		if err != nil {
			c.note("the editor may have given an outline from before the latest write", file)
			return context.Cause(ctx)
		}
	}
	if caches.serials == nil {
		caches.serials = map[bool]int{}
	}
	caches.serials[cache] = serial
	return nil
}

// neighbour is another file, as near as can be: opening one of another project makes tsserver unload this one.
func (c *Call) neighbour(ctx context.Context, file paths.Path, candidates []paths.Path) (paths.Path, error) {
	for dir, below := file.Dir(), file; dir != below; dir, below = dir.Dir(), dir {
		var deeper paths.Path
		for _, other := range candidates {
			relative, within := other.Within(dir)
			if within && other != file && !strings.Contains(relative, "/") {
				return other, nil
			} else if within && other != file {
				deeper = other
			}
		}
		if !deeper.IsZero() {
			return deeper, nil
		}
	}
	name := "outline" + file.Ext()
	scratch, err := protocol.WriteScratch.Call(ctx, c.conn, protocol.ScratchFiles{Files: map[string]string{name: "export {};\n"}})
	return scratch.Join(name), err
}
