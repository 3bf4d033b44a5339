package intel

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// outlineCache stands for what the TypeScript extension remembers: its latest outline, by URI and version. A closed
// file has version 1 each time that it is opened, so after a write it would get its old outline and code lenses.
// Only the outline of another file displaces that.
type outlineCache struct {
	displacing turn
	// serial is how far in the change log the cache is known to be right.
	serial int
	// suspect is the file that displaced it, if that had changed too and so may be the one that it held all along.
	suspect paths.Path
}

// outlineCaches are two, since the extension has one for each language.
type outlineCaches struct{ typeScript, javaScript outlineCache }

func (o *outlineCaches) of(file paths.Path) *outlineCache {
	if strings.Contains(file.Ext(), "js") {
		return &o.javaScript
	}
	return &o.typeScript
}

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
	cache := t.outlines.of(file)
	if err := cache.displacing.take(ctx); err != nil {
		return err
	}
	defer cache.displacing.release()

	shares := func(other paths.Path) bool { return t.serves(other) && t.outlines.of(other) == cache }
	changes, serial := c.changes.since(cache.serial)
	changes = keep(changes, func(changed change) bool { return changed.Directory || shares(changed.File) })
	if len(changes) > 0 || file == cache.suspect {
		other, err := c.closedNeighbour(ctx, file, keep(sources, shares))
		if err == nil {
			_, err = protocol.GetOutline.Call(ctx, c.conn, protocol.OneFile{File: other})
		}
		if err != nil {
			c.note("the editor may have given an outline from before the latest write", file)
			return context.Cause(ctx)
		}
		if other != cache.suspect {
			cache.suspect = paths.Path{}
		}
		if slices.ContainsFunc(changes, func(changed change) bool { return changed.covers(other) }) {
			cache.suspect = other
		}
	}
	cache.serial = serial
	return nil
}

// closedNeighbour is as near as can be, since opening a file of another project makes tsserver unload this one.
// An open file is of no use: the editor answers for that from a cache of its own.
func (c *Call) closedNeighbour(ctx context.Context, file paths.Path, sources []paths.Path) (paths.Path, error) {
	const reach = 8
	i, _ := slices.BinarySearchFunc(sources, file, paths.Path.Compare)
	near := keep(sources[max(0, i-reach):min(len(sources), i+reach)], func(other paths.Path) bool { return other != file })
	settled, err := protocol.SettleDocuments.Call(ctx, c.conn, protocol.Files{Files: near})
	if err != nil {
		return paths.Path{}, err
	}
	if near = keep(near, func(other paths.Path) bool { return !slices.Contains(settled.Open, other) }); len(near) > 0 {
		return slices.MinFunc(near, func(a, b paths.Path) int { return cmp.Compare(distance(file, a), distance(file, b)) }), nil
	}
	name := "outline" + file.Ext()
	scratch, err := protocol.WriteScratch.Call(ctx, c.conn, protocol.ScratchFiles{Files: map[string]string{name: "export {};\n"}})
	return scratch.Join(name), err
}

// distance counts the directories between two files, and those upwards double.
func distance(from, to paths.Path) int {
	steps := 0
	for dir, below := from.Dir(), from; dir != below; dir, below = dir.Dir(), dir {
		if relative, within := to.Within(dir); within {
			return steps + strings.Count(relative, "/")
		}
		steps += 2
	}
	return steps
}
