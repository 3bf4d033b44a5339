package code

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"deskbridge/core/language"
	"deskbridge/core/language/imports"
	"deskbridge/core/paths"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const maxImports = 500

type getImportsArgs struct {
	Path       string `json:"path"`
	Depth      int    `json:"depth,omitempty" min:"1" max:"10" default:"1"`
	Signatures bool   `json:"signatures,omitempty" jsonschema:"Add what each import exports"`
	Offset     int    `json:"offset,omitempty" min:"0"`
}

func (args getImportsArgs) NamedPaths() []string { return []string{args.Path} }

var getImports = tool.Define(tool.Spec{
	Name:        "get_imports",
	Description: "Show the tree of what a file imports, with cycles marked.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args getImportsArgs) (string, error) {
	w := call.Workspace
	file, err := w.ResolveFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	if !imports.Knows(file) {
		return "", fmt.Errorf("unavailable: Deskbridge cannot read the imports of %s, which is in no language that it knows", w.Name(file))
	}
	walk := &importWalk{w: w}
	root := &node{key: language.Point{File: moduleOf(file)}, row: w.Name(file) + " imports:"}
	if root.children, err = walk.importsOf(ctx, []paths.Path{file}); err != nil {
		return "", err
	}
	if len(root.children) == 0 {
		return w.Name(file) + " imports nothing", nil
	}
	answer, err := drawTree(ctx, root, args.Depth, args.Offset)
	if walk.overflowed.Load() {
		answer += fmt.Sprintf("\n[Only the first %d imports of a module were followed.]", maxImports)
	}
	if err != nil || !args.Signatures {
		return answer, err
	}
	exports, err := listExports(ctx, w, walk.filesBelow(root))
	return joinLines(answer, exports), err
})

// moduleOf is what an import leads to: a file or, in Go, its directory.
func moduleOf(file paths.Path) paths.Path {
	if file.Ext() == ".go" {
		return file.Dir()
	}
	return file
}

// importWalk follows imports through the language server.
type importWalk struct {
	w *workspace.Workspace
	// files maps a module to its []paths.Path.
	files      sync.Map
	overflowed atomic.Bool
}

// importUse is an import in its file.
type importUse struct {
	specifier string
	at        language.Point
}

func (walk *importWalk) scan(ctx context.Context, files []paths.Path) ([]importUse, error) {
	sources, err := walk.w.Sources(ctx, files)
	if err != nil {
		return nil, err
	}
	var uses []importUse
	for _, file := range files {
		if sources[file].Err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", walk.w.Name(file), sources[file].Err)
		}
		for _, imported := range imports.Scan(file, sources[file].Text) {
			if len(uses) == maxImports {
				walk.overflowed.Store(true)
			} else if !slices.ContainsFunc(uses, func(use importUse) bool { return use.specifier == imported.Specifier }) {
				uses = append(uses, importUse{imported.Specifier, language.Point{File: file, Position: imported.Position}})
			}
		}
	}
	return uses, nil
}

// importsOf gives a node for each module of the workspace that some files import, and a row or two for the rest.
func (walk *importWalk) importsOf(ctx context.Context, files []paths.Path) ([]*node, error) {
	w := walk.w
	uses, err := walk.scan(ctx, files)
	if err != nil {
		return nil, err
	}
	targets, err := mapConcurrently(ctx, uses, func(ctx context.Context, use importUse) ([]paths.Path, error) {
		found, err := w.Language.Locations(ctx, language.Definition, use.at)
		return filesOf(pointsOf(found)), err
	})
	if err != nil {
		return nil, err
	}
	var nodes []*node
	var dependencies, missing, withheld []string
	for i, use := range uses {
		specifier := text.Elide(use.specifier, maxNameLength)
		if len(targets[i]) > 0 && w.IsDependency(targets[i][0]) {
			dependencies = append(dependencies, specifier)
			continue
		}
		refusals, err := w.Refusals(ctx, targets[i])
		if err != nil {
			return nil, err
		}
		readable := filter(targets[i], func(file paths.Path) bool { return refusals[slices.Index(targets[i], file)] == nil })
		switch {
		case len(readable) > 0:
			if n := walk.moduleNode(readable); !slices.ContainsFunc(nodes, func(other *node) bool { return other.key == n.key }) {
				nodes = append(nodes, n)
			}
		case len(refusals) > 0 && errors.Is(refusals[0], workspace.ErrSecret) || w.IsSecret(use.at.File.Dir().Join(use.specifier)):
			withheld = []string{"what may hold secrets"}
		case len(refusals) == 0 || errors.Is(refusals[0], workspace.ErrMissing):
			missing = append(missing, specifier)
		default:
			dependencies = append(dependencies, specifier)
		}
	}
	return slices.Concat(specifierRow("dependencies", dependencies), specifierRow("unresolved", missing), specifierRow("not listed", withheld), nodes), nil
}

func specifierRow(title string, specifiers []string) []*node {
	if len(specifiers) == 0 {
		return nil
	}
	return []*node{{row: title + ": " + text.List(specifiers, 40)}}
}

func (walk *importWalk) moduleNode(files []paths.Path) *node {
	module := moduleOf(files[0])
	row := walk.w.Name(module)
	if module != files[0] {
		row += "/"
	}
	files = filter(files, func(file paths.Path) bool {
		return moduleOf(file) == module && imports.Knows(file) && !strings.HasSuffix(file.Name(), "_test.go")
	})
	walk.files.Store(module, files)
	return &node{key: language.Point{File: module}, row: row, expand: func(ctx context.Context) ([]*node, error) {
		return walk.importsOf(ctx, files)
	}}
}

// filesBelow are those of the modules in the tree, the nearest first.
func (walk *importWalk) filesBelow(root *node) []paths.Path {
	var found []paths.Path
	for queue := slices.Clone(root.children); len(queue) > 0; queue = append(queue[1:], queue[0].children...) {
		if files, known := walk.files.Load(queue[0].key.File); known && queue[0].key != root.key {
			found = append(found, files.([]paths.Path)...)
		}
	}
	return paths.Unique(found)
}
