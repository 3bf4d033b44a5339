package code

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type getHierarchyArgs struct {
	targets
	Kind   language.Relation `json:"kind,omitempty" enum:"callers,callees,supertypes,subtypes" default:"callers"`
	Depth  int               `json:"depth,omitempty" min:"1" max:"10" default:"1"`
	Offset int               `json:"offset,omitempty" min:"0"`
}

var getHierarchy = tool.Define(tool.Spec{
	Name:        "get_hierarchy",
	Description: "Show a function's call tree or a type's hierarchy.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args getHierarchyArgs) (string, error) {
	w := call.Workspace
	return args.each(ctx, call, func(at language.Point) (string, error) {
		family, err := familyOf(ctx, w, args.Kind, at)
		if err != nil {
			return "", err
		}
		if family == nil {
			return "", noHierarchy(ctx, w, args.Kind, at)
		}
		head := string(args.Kind) + " of " + namedPlace(w, family.Head)
		if len(family.Relatives) == 0 {
			return "No " + head, nil
		}
		return drawTree(ctx, &node{key: family.Head.Point(), row: head + ":", children: relativeNodes(w, args.Kind, family)}, args.Depth, args.Offset)
	})
})

func isAboutTypes(relation language.Relation) bool {
	return relation == language.Supertypes || relation == language.Subtypes
}

func noHierarchy(ctx context.Context, w *workspace.Workspace, relation language.Relation, at language.Point) error {
	row, err := listPlaces(ctx, w, []language.Point{at}, 1)
	if err != nil {
		return err
	}
	subject := "function"
	if isAboutTypes(relation) {
		subject = "class or interface"
	}
	return fmt.Errorf("unavailable: this is not a %s, or its language server cannot list %s. Try find_references\n%s", subject, relation, row)
}

// familyOf merges a symbol's overloads, and leaves out secret files. It is nil if there is no such hierarchy.
func familyOf(ctx context.Context, w *workspace.Workspace, relation language.Relation, at language.Point) (*language.Family, error) {
	families, err := w.Language.Related(ctx, relation, at)
	if err == nil && len(families) == 0 && isAboutTypes(relation) {
		families, err = writtenFamily(ctx, w, relation, at)
	}
	if err != nil || len(families) == 0 {
		return nil, err
	}
	isSecret := memoize(w.IsSecret)
	if isSecret(families[0].Head.File) {
		return nil, errSecretSymbol
	}
	var all []language.Relative
	for _, family := range families {
		all = append(all, filter(family.Relatives, func(relative language.Relative) bool { return !isSecret(relative.File) })...)
	}
	foreign := memoize(func(file paths.Path) int { return slices.Index([]bool{false, true}, w.IsDependency(file)) })
	slices.SortStableFunc(all, func(a, b language.Relative) int {
		if order := foreign(a.File) - foreign(b.File); order != 0 {
			return order
		}
		return comparePoints(a.Point(), b.Point())
	})
	merged := &language.Family{Head: families[0].Head}
	for same := range runs(all, language.Relative.Point) {
		relative := same[0]
		for _, again := range same[1:] {
			relative.Calls = append(relative.Calls, again.Calls...)
		}
		merged.Relatives = append(merged.Relatives, relative)
	}
	return merged, nil
}

func relativeNodes(w *workspace.Workspace, relation language.Relation, family *language.Family) []*node {
	nodes, isDependency := make([]*node, len(family.Relatives)), memoize(w.IsDependency)
	for i, relative := range family.Relatives {
		at := relative.Point()
		nodes[i] = &node{key: at, row: namedPlace(w, relative.Symbol)}
		switch {
		case isTopLevel(relative.Symbol):
			nodes[i].key = language.Point{}
		case !isDependency(at.File):
			nodes[i].expand = func(ctx context.Context) ([]*node, error) {
				next, err := familyOf(ctx, w, relation, at)
				// Where an anonymous function starts, the server may see another symbol.
				if next == nil || next.Head.File != at.File || next.Head.Name != relative.Name {
					return nil, err
				}
				return relativeNodes(w, relation, next), nil
			}
		}
		nodes[i].row += callLines(relation, relative.Calls)
	}
	return nodes
}

// isTopLevel is true of the caller that stands for a file's own statements.
func isTopLevel(symbol language.Symbol) bool {
	return symbol.Kind == "file" || symbol.Kind == "module" && symbol.Range.Start == position.Position{}
}

// namedPlace is "add math.ts:5", which makes a target.
func namedPlace(w *workspace.Workspace, symbol language.Symbol) string {
	if isTopLevel(symbol) {
		return "top level of " + w.Name(symbol.File)
	}
	return fmt.Sprintf("%s %s:%d", label(symbol), w.Name(symbol.File), symbol.Range.Start.Line+1)
}

func callLines(relation language.Relation, calls []position.Range) string {
	if len(calls) == 0 {
		return ""
	}
	slices.SortFunc(calls, func(a, b position.Range) int { return a.Start.Compare(b.Start) })
	lines := make([]string, len(calls))
	for i, call := range calls {
		lines[i] = strconv.Itoa(call.Start.Line + 1)
	}
	verb := ", calls on "
	if relation == language.Callees {
		verb = ", called on "
	}
	return verb + text.List(slices.Compact(lines), 8)
}
