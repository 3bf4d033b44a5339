package intel

import (
	"context"
	"maps"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/language/jsimports"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// importIndex keeps the imports of every source file, since tsserver cannot be asked who imports a file.
type importIndex struct {
	updating turn
	serial   int
	modules  map[paths.Path]jsimports.Module
	// aliases maps a specifier that only the compiler's options explain to its file, or to the zero path.
	aliases map[string]paths.Path
}

// componentExtensions are files that import TypeScript, and that other servers check.
var componentExtensions = []string{".vue", ".svelte", ".astro"}

// readBatch bounds the size of one message.
const readBatch = 200

func (t *typeScript) dependents(ctx context.Context, c *Call, changes []change) ([]paths.Path, error) {
	sources, err := c.SourceFiles(ctx)
	if slices.ContainsFunc(sources, func(file paths.Path) bool { return slices.Contains(componentExtensions, file.Ext()) }) {
		c.note("Vue, Svelte and Astro files that import the changed ones are checked only if they are open or named in paths")
	}
	if sources = keep(sources, t.serves); err != nil || len(sources) == 0 {
		return nil, err
	}
	index := &t.imports
	if err := index.updating.take(ctx); err != nil {
		return nil, err
	}
	defer index.updating.release()

	// What a build writes is not followed unless something imports it.
	decisive := keep(changes, func(changed change) bool { return !c.isGenerated(changed.File) || changed.File.Ext() == ".ts" })
	// A file that declared globals may have stopped doing so.
	everything := slices.ContainsFunc(decisive, index.affectsEverything)
	if err := index.update(ctx, c, sources); err != nil {
		return nil, err
	}
	if everything || slices.ContainsFunc(decisive, index.affectsEverything) {
		return sources, nil
	}

	var targets []jsimports.Target
	for _, changed := range changes {
		targets = append(targets, jsimports.Target{Path: changed.File, Directory: changed.Directory})
	}
	graph := jsimports.NewGraph(index.modules, targets)
	for _, unexplained := range graph.Unexplained() {
		target, err := index.resolve(ctx, c, unexplained)
		if err != nil {
			return nil, err
		}
		graph.Explain(unexplained.Specifier, target)
	}
	return graph.Dependents(), nil
}

func (x *importIndex) affectsEverything(changed change) bool {
	name := changed.File.Name()
	if name == "package.json" || isCompilerOptions(changed.File) || name == dependencyFolder {
		x.aliases = nil
		return true
	}
	return x.modules[changed.File].Global || strings.HasSuffix(name, ".d.ts") && changed.Kind == protocol.Deleted
}

func (x *importIndex) update(ctx context.Context, c *Call, sources []paths.Path) error {
	changes, serial := c.changes.since(x.serial)
	directories := keep(changes, func(changed change) bool { return changed.Directory })
	if slices.ContainsFunc(sources, func(file paths.Path) bool { _, known := x.modules[file]; return !known }) {
		// A new file may be where an alias leads now.
		maps.DeleteFunc(x.aliases, func(_ string, target paths.Path) bool {
			_, wasSource := x.modules[target]
			return wasSource || target.IsZero()
		})
	}
	for _, changed := range changes {
		delete(x.modules, changed.File)
	}
	modules := make(map[paths.Path]jsimports.Module, len(sources))
	var unread []paths.Path
	for _, file := range sources {
		if known, ok := x.modules[file]; ok && !slices.ContainsFunc(directories, func(changed change) bool { return changed.covers(file) }) {
			modules[file] = known
		} else {
			unread = append(unread, file)
		}
	}
	x.modules, x.serial = modules, serial
	for batch := range slices.Chunk(unread, readBatch) {
		documents, err := c.readUncached(ctx, batch)
		if err != nil {
			return err
		}
		for i, document := range documents {
			if modules[batch[i]] = (jsimports.Module{}); document.Err == nil {
				modules[batch[i]] = jsimports.Scan(batch[i], document.Text)
			}
		}
	}
	return nil
}

// resolve asks TypeScript where an import leads.
func (x *importIndex) resolve(ctx context.Context, c *Call, use jsimports.Use) (paths.Path, error) {
	if target, known := x.aliases[use.Specifier]; known {
		return target, nil
	}
	if x.aliases == nil {
		x.aliases = map[string]paths.Path{}
	}
	var found []language.Location
	if !c.isGenerated(use.File) {
		found, _ = c.Locations(ctx, language.Definition, language.Point{File: use.File, Position: use.Position})
	}
	if ctx.Err() != nil {
		return paths.Path{}, context.Cause(ctx)
	}
	if len(found) == 0 {
		// It may be the import of a file that has just gone, so its users are checked this once.
		x.aliases[use.Specifier] = paths.Path{}
		return jsimports.Anywhere, nil
	}
	x.aliases[use.Specifier] = found[0].File
	return found[0].File, nil
}
