package code

import (
	"context"
	"fmt"
	"slices"

	"deskbridge/core/language"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const referencesPerPage = 200

type findReferencesArgs struct {
	targets
	Source bool `json:"source,omitempty" jsonschema:"Show whole lines"`
	Offset int  `json:"offset,omitempty" min:"0"`
}

var findReferences = tool.Define(tool.Spec{
	Name:        "find_references",
	Description: "List a symbol's declaration and every use, as line:column by file.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args findReferencesArgs) (string, error) {
	w := call.Workspace
	return args.each(ctx, call, func(at language.Point) (string, error) {
		found, withheld, err := referencesTo(ctx, w, at)
		if err != nil {
			return "", err
		}
		if len(found) == 0 {
			return nothingAt(ctx, w, "references", at)
		}
		shown, more := page(found, args.Offset, referencesPerPage)
		if len(shown) == 0 {
			return more, nil
		}
		if withheld {
			more += "\n[Others are in files that may hold secrets.]"
		}
		sources, err := w.Sources(ctx, filesOf(append(slices.Clip(shown), at)))
		if err != nil {
			return "", err
		}
		title := fmt.Sprintf("%s: %s\n", nameAt(sources[at.File], at), text.Count(len(found), "reference"))
		groups := groupByFile(w, shown, sources)
		if args.Source {
			return title + groups.render(wholeLine) + more, nil
		}
		return groups.compact(title, more), nil
	})
})

// referencesTo gives each place once: the workspace's own first, and none in a secret file.
func referencesTo(ctx context.Context, w *workspace.Workspace, at language.Point) (own []language.Point, withheld bool, err error) {
	found, err := w.Language.Locations(ctx, language.References, at)
	points := pointsOf(found)
	slices.SortFunc(points, comparePoints)
	var others []language.Point
	for inFile := range runsByFile(slices.Compact(points)) {
		switch file := inFile[0].File; {
		case w.IsSecret(file):
			withheld = true
		case w.IsDependency(file):
			others = append(others, inFile...)
		default:
			own = append(own, inFile...)
		}
	}
	return append(own, others...), withheld, err
}
