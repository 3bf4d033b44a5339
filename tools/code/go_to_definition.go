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
	return args.each(ctx, call, func(at language.Point) (string, error) {
		found, err := call.Workspace.Language.Locations(ctx, args.Kind, at)
		if err != nil {
			return "", err
		}
		if len(found) == 0 {
			return nothingAt(ctx, call.Workspace, string(args.Kind), at)
		}
		return showDeclarations(ctx, call.Workspace, found)
	})
})
