package intel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

const maxInventory = 100_000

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
	if !slices.Equal(folders, known.folders) || slices.ContainsFunc(changes, func(changed change) bool { return changed.Directory }) {
		found, err := protocol.FindFiles.Call(ctx, c.conn, protocol.FileSearch{
			Include: "**/{*" + strings.Join(codeExtensions, ",*") + "," + strings.Join(projectFileNames, ",") + "}",
			Exclude: "**/{node_modules,.git,.venv,venv,__pycache__}/**", Limit: maxInventory,
		})
		if err != nil {
			return listing{}, err
		}
		slices.SortFunc(found, paths.Path.Compare)
		known.listing, known.folders = listing{keep(found, isCode), keep(found, isProjectFile)}, folders
	} else if len(changes) > 0 {
		known.listing = listing{follow(known.sources, changes, isCode), follow(known.projectFiles, changes, isProjectFile)}
	}
	known.serial = serial
	return known.listing, nil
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
