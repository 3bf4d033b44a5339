package code

import (
	"context"
	"fmt"
	"maps"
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
	Wait     bool           `json:"wait,omitempty" jsonschema:"Wait up to 30 s for the problems to change, as when the person is fixing them"`
	Offset   int            `json:"offset,omitempty" min:"0"`
}

func (args getDiagnosticsArgs) NamedPaths() []string { return args.Paths }

var getDiagnostics = tool.Define(tool.Spec{
	Name:        "get_diagnostics",
	Description: "Get errors and warnings that reflect every finished write, in open and closed files. Says what was checked and what was not.",
	Place:       tool.Window, FollowsWrites: true, Deadline: 2 * time.Minute,
}, func(ctx context.Context, call *tool.Call, args getDiagnosticsArgs) (string, error) {
	results, err := diagnose(ctx, call.Workspace, args)
	if err != nil {
		return "", err
	}
	outcome := ""
	if args.Wait {
		call.Caller.Report("Waiting for the problems to change")
		waiting, cancel := context.WithTimeout(ctx, longestWait)
		defer cancel()
		switch changed, err := awaitOtherProblems(waiting, call.Workspace, args, results); {
		case err == nil:
			results = changed
		case waiting.Err() != nil && ctx.Err() == nil:
			outcome = fmt.Sprintf("Nothing changed in %v.\n", longestWait)
		default:
			return "", err
		}
	}
	answer, err := reportProblems(ctx, call.Workspace, results, args.Severity, args.Offset)
	return outcome + answer, err
})

const longestWait = 30 * time.Second

func awaitOtherProblems(ctx context.Context, w *workspace.Workspace, args getDiagnosticsArgs, before []language.FileDiagnostics) ([]language.FileDiagnostics, error) {
	problemsIn := func(results []language.FileDiagnostics) map[problem]bool {
		problems := map[problem]bool{}
		for _, result := range results {
			for _, diagnostic := range result.Diagnostics {
				problems[problem{diagnostic, result.File}] = true
			}
		}
		return problems
	}
	for {
		if err := w.Language.AwaitChange(ctx); err != nil {
			return nil, err
		}
		if after, err := diagnose(ctx, w, args); err != nil || !maps.Equal(problemsIn(before), problemsIn(after)) {
			return after, err
		}
	}
}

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
