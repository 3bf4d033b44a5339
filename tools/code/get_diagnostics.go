package code

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

type getDiagnosticsArgs struct {
	Paths    []string       `json:"paths,omitempty" max:"1000" jsonschema:"Files or directories. Leave out for all that changed, their dependents and known problems"`
	Severity language.Level `json:"severity,omitempty" enum:"error,warning,info,hint" default:"warning" jsonschema:"The least to show"`
	Offset   int            `json:"offset,omitempty" min:"0"`
}

func (args getDiagnosticsArgs) NamedPaths() []string { return args.Paths }

var getDiagnostics = tool.Define(tool.Spec{
	Name:        "get_diagnostics",
	Description: "Get errors and warnings that reflect every finished write, in open and closed files. Says what was checked and what was not.",
	Place:       tool.Window, Deadline: 55 * time.Second,
}, func(ctx context.Context, call *tool.Call, args getDiagnosticsArgs) (string, error) {
	results, err := diagnose(ctx, call.Workspace, args)
	if err != nil {
		return "", err
	}
	return reportProblems(ctx, call.Workspace, results, args.Severity, args.Offset)
})

func diagnose(ctx context.Context, w *workspace.Workspace, args getDiagnosticsArgs) ([]language.FileDiagnostics, error) {
	if len(args.Paths) == 0 {
		return w.Language.Survey(ctx, args.Severity)
	}
	var files []paths.Path
	for _, path := range args.Paths {
		named, kind, err := w.Resolve(ctx, path)
		if err != nil {
			return nil, err
		}
		if kind == workspace.File {
			files = append(files, named)
			continue
		}
		sources, err := w.SourcesUnder(ctx, named)
		if err != nil {
			return nil, err
		}
		if len(sources) == 0 {
			return nil, fmt.Errorf("%s holds no source files", w.Name(named))
		}
		files = slices.Concat(files, sources)
	}
	return w.Language.Diagnose(ctx, paths.Unique(files), args.Severity)
}
