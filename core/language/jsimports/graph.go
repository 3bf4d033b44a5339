package jsimports

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/paths"
)

// Target is a file or directory that changed. It need not exist any more.
type Target struct {
	Path      paths.Path
	Directory bool
}

// Use is one import in one file.
type Use struct {
	Import
	File paths.Path
}

// Anywhere explains a specifier that could lead to any target.
var Anywhere = paths.FromURI("anywhere:")

// Graph answers who depends on some targets.
type Graph struct {
	targets []Target
	// byStem has the importers of a path without its extension, and byName those of an alias with this last element.
	byStem map[paths.Path][]paths.Path
	byName map[string][]paths.Path
	// unexplained are the specifiers that resemble no file: packages, and aliases with a name of their own.
	unexplained map[string][]Use
}

// scopedPackage may be one of the workspace's own, whose entry file has another name.
var scopedPackage = regexp.MustCompile(`^@[^/]+/[^/]+$`)

var extension = regexp.MustCompile(`(?:\.d)?\.(?:[cm]?[jt]sx?|json)$`)

func stemOf(name string) string { return extension.ReplaceAllString(name, "") }

// stems are the paths, less any extension, by which a file can be imported.
func stems(file paths.Path) []paths.Path {
	name := stemOf(file.Name())
	if name == "index" {
		return []paths.Path{file.Dir().Join(name), file.Dir()}
	}
	return []paths.Path{file.Dir().Join(name)}
}

// NewGraph indexes the imports of all modules.
func NewGraph(modules map[paths.Path]Module, targets []Target) *Graph {
	g := &Graph{targets, map[paths.Path][]paths.Path{}, map[string][]paths.Path{}, map[string][]Use{}}
	files := slices.SortedFunc(maps.Keys(modules), paths.Path.Compare)
	names := map[string]bool{}
	learn := func(file paths.Path) {
		for _, stem := range stems(file) {
			names[stem.Name()] = true
		}
	}
	for _, file := range files {
		learn(file)
	}
	for _, target := range targets {
		learn(target.Path)
	}

	for _, file := range files {
		dir := file.Dir()
		for _, imported := range modules[file].Imports {
			stem := stemOf(imported.Specifier)
			switch name := path.Base(stem); {
			case strings.HasPrefix(stem, "."):
				g.byStem[dir.Join(stem)] = append(g.byStem[dir.Join(stem)], file)
			case strings.HasPrefix(stem, "node:") || strings.ContainsAny(stem, " \t"):
			case names[name] && strings.Contains(stem, "/") && !scopedPackage.MatchString(stem):
				g.byName[name] = append(g.byName[name], file)
			default:
				g.unexplained[imported.Specifier] = append(g.unexplained[imported.Specifier], Use{imported, file})
			}
		}
	}
	return g
}

// Unexplained has one use of each specifier that only a compiler can follow.
func (g *Graph) Unexplained() []Use {
	var uses []Use
	for _, specifier := range slices.Sorted(maps.Keys(g.unexplained)) {
		uses = append(uses, g.unexplained[specifier][0])
	}
	return uses
}

// Explain says which file a specifier leads to. The zero path is none.
func (g *Graph) Explain(specifier string, file paths.Path) {
	if file.IsZero() {
		return
	}
	stem := Anywhere
	if file != Anywhere {
		stem = stems(file)[0]
	}
	for _, use := range g.unexplained[specifier] {
		g.byStem[stem] = append(g.byStem[stem], use.File)
	}
}

// Dependents are the files that import a target, directly or not, the nearest first.
func (g *Graph) Dependents() []paths.Path {
	var found []paths.Path
	seen := map[paths.Path]bool{}
	add := func(importers []paths.Path) {
		for _, file := range importers {
			if !seen[file] {
				seen[file], found = true, append(found, file)
			}
		}
	}
	addImportersOf := func(file paths.Path) {
		for _, stem := range stems(file) {
			add(g.byStem[stem])
			add(g.byName[stem.Name()])
		}
	}

	for _, target := range g.targets {
		addImportersOf(target.Path)
		if target.Directory {
			add(g.importersInto(target.Path))
		}
	}
	for i := 0; i < len(found); i++ {
		addImportersOf(found[i])
	}
	add(g.byStem[Anywhere])
	return found
}

// importersInto are the files that import something in a directory, by a relative path or by an alias that names it.
func (g *Graph) importersInto(directory paths.Path) []paths.Path {
	var importers []paths.Path
	for stem, files := range g.byStem {
		if _, within := stem.Within(directory); within {
			importers = append(importers, files...)
		}
	}
	for specifier, uses := range g.unexplained {
		if slices.Contains(strings.Split(specifier, "/"), directory.Name()) {
			for _, use := range uses {
				importers = append(importers, use.File)
			}
		}
	}
	slices.SortFunc(importers, paths.Path.Compare)
	return importers
}
