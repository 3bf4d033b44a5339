package intel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

const (
	maxInventory = 100_000
	// maxRelisted is where one search of the workspace becomes quicker than one for each new directory.
	maxRelisted = 3
	// dependencyFolder is reported as one change, whatever happens in it.
	dependencyFolder = "node_modules"
)

var (
	// codeExtensions are the files that a language server is expected for.
	codeExtensions = strings.Fields(`.ts .tsx .mts .cts .js .jsx .mjs .cjs .go .py .pyi .rs .c .h .cc .cpp .cxx .hpp .m .mm .java
		.kt .scala .cs .fs .swift .dart .rb .php .lua .zig .ex .exs .erl .hs .ml .clj .jl .r .vue .svelte .astro .tf .proto`)
	projectFileNames = []string{"tsconfig.json", "jsconfig.json", "go.mod"}
)

func isCode(file paths.Path) bool        { return slices.Contains(codeExtensions, file.Ext()) }
func isProjectFile(file paths.Path) bool { return slices.Contains(projectFileNames, file.Name()) }

// listing is the workspace's files, less its installed dependencies. Its lists are sorted, and never change in place.
type listing struct {
	sources, projectFiles []paths.Path
}

// inventory makes the listing at first use, and then keeps it in step with the change log.
type inventory struct {
	listing
	updating turn
	serial   int
	folders  []paths.Path
}

// SourceFiles lists the workspace's source files.
func (c *Call) SourceFiles(ctx context.Context) ([]paths.Path, error) {
	listed, err := c.listing(ctx)
	if len(listed.sources)+len(listed.projectFiles) >= maxInventory {
		c.note(fmt.Sprintf("the workspace has over %d source files, and only that many were considered", maxInventory))
	}
	return listed.sources, err
}

func (c *Call) listing(ctx context.Context) (listing, error) {
	if _, err := c.poll(ctx); err != nil {
		return listing{}, err
	}
	known := &c.inventory
	if err := known.updating.take(ctx); err != nil {
		return listing{}, err
	}
	defer known.updating.release()

	changes, serial := c.changes.since(known.serial)
	folders := c.info().Folders
	directories := keep(changes, func(changed change) bool { return changed.Directory && changed.File.Name() != dependencyFolder })
	listed := known.listing
	switch {
	case !slices.Equal(folders, known.folders) || len(directories) > maxRelisted:
		found, err := c.find(ctx, paths.Path{})
		if err != nil {
			return listing{}, err
		}
		listed = listing{}.with(found)
	case len(changes) > 0:
		listed = listing{follow(listed.sources, changes, isCode), follow(listed.projectFiles, changes, isProjectFile)}
		for _, changed := range directories {
			outside := func(file paths.Path) bool { return !changed.covers(file) }
			listed = listing{keep(listed.sources, outside), keep(listed.projectFiles, outside)}
		}
		// Only now, since a directory that is gone may have been replaced along with its parent.
		for _, changed := range keep(directories, func(changed change) bool { return changed.Kind != protocol.Deleted }) {
			found, err := c.find(ctx, changed.File)
			if err != nil {
				return listing{}, err
			}
			listed = listed.with(found)
		}
	}
	known.listing, known.folders, known.serial = listed, folders, serial
	return listed, nil
}

func (l listing) has(source paths.Path) bool {
	_, found := slices.BinarySearchFunc(l.sources, source, paths.Path.Compare)
	return found
}

func (l listing) with(files []paths.Path) listing {
	merge := func(known []paths.Path, belongs func(paths.Path) bool) []paths.Path {
		return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(known, keep(files, belongs))), paths.Path.Compare))
	}
	return listing{merge(l.sources, isCode), merge(l.projectFiles, isProjectFile)}
}

// find lists a directory, or the whole workspace for the zero path.
func (c *Call) find(ctx context.Context, under paths.Path) ([]paths.Path, error) {
	return protocol.FindFiles.Call(ctx, c.conn, protocol.FileSearch{
		Under:   under,
		Include: "**/{*" + strings.Join(codeExtensions, ",*") + "," + strings.Join(projectFileNames, ",") + "}",
		Exclude: "**/{" + dependencyFolder + ",.git,.venv,venv,__pycache__}/**", Limit: maxInventory,
	})
}

// follow applies changes to a sorted list of the files that belong.
func follow(files []paths.Path, changes []change, belongs func(paths.Path) bool) []paths.Path {
	var added []paths.Path
	deleted := map[paths.Path]bool{}
	for _, changed := range changes {
		_, listed := slices.BinarySearchFunc(files, changed.File, paths.Path.Compare)
		if changed.Kind == protocol.Deleted && listed {
			deleted[changed.File] = true
		} else if changed.Kind != protocol.Deleted && !listed && belongs(changed.File) {
			added = append(added, changed.File)
		}
	}
	if len(added)+len(deleted) == 0 {
		return files
	}
	files = append(keep(files, func(file paths.Path) bool { return !deleted[file] }), added...)
	slices.SortFunc(files, paths.Path.Compare)
	return files
}

// keep copies the items that are wanted.
func keep[Item any](items []Item, wanted func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !wanted(item) })
}
