package code

import (
	"context"

	"deskbridge/core/language"
	"deskbridge/core/tool"
)

type goToDefinitionArgs struct {
	targets
	Kind language.LocationKind `json:"kind,omitempty" enum:"definition,type,implementation,declaration" default:"definition"`
}

var goToDefinition = tool.Define(tool.Spec{
	Name:        "go_to_definition",
	Description: "Show where a symbol is defined, with its source.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args goToDefinitionArgs) (string, error) {
	w := call.Workspace
	return args.each(ctx, call, func(at language.Point) (string, error) {
		found, err := locationsOf(ctx, w, args.Kind, at)
		remark := ""
		if err == nil && len(found) == 0 && args.Kind == language.Declaration {
			remark = "The language server has no separate declaration. The definition:"
			found, err = locationsOf(ctx, w, language.Definition, at)
		}
		if err != nil {
			return "", err
		}
		if len(found) == 0 {
			return nothingAt(ctx, w, string(args.Kind), at)
		}
		declarations, err := showDeclarations(ctx, w, found)
		return joinLines(remark, declarations), err
	})
})
