package code

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const (
	maxImpactFiles = 30
	// Direct users in this many files make a change riskier.
	severalFiles, manyFiles = 3, 10
)

type getChangeImpactArgs struct {
	targets
	Paths []string `json:"paths,omitempty" max:"50"`
}

func (args getChangeImpactArgs) NamedPaths() []string {
	return append(args.targets.NamedPaths(), args.Paths...)
}

var getChangeImpact = tool.Define(tool.Spec{
	Name:        "get_change_impact",
	Description: "Show what a change to a symbol or to files can break: users, tests to run, problems and risk.",
	Place:       tool.Window, Deadline: 55 * time.Second,
}, func(ctx context.Context, call *tool.Call, args getChangeImpactArgs) (string, error) {
	w := call.Workspace
	walk := newImpactWalk(w)
	if err := walk.start(ctx, args); err != nil {
		return "", err
	}
	// Problems are looked for meanwhile, since each half can take much of the deadline.
	parts, err := mapConcurrently(ctx, []func(context.Context) (string, error){walk.report, walk.problems},
		func(ctx context.Context, part func(context.Context) (string, error)) (string, error) {
			return part(ctx)
		})
	return joinLines(parts...), err
})

func (walk *impactWalk) start(ctx context.Context, args getChangeImpactArgs) error {
	named := args.Paths
	for _, t := range args.all() {
		var err error
		switch t {
		case target{}:
		case target{Path: t.Path}:
			named = append(named, t.Path)
		default:
			err = walk.addSymbol(ctx, t)
		}
		if err != nil {
			return err
		}
	}
	for _, path := range named {
		if err := walk.addFile(ctx, path); err != nil {
			return err
		}
	}
	if len(walk.changed) == 0 {
		return errors.New("pass symbol or paths")
	}
	return nil
}

func (walk *impactWalk) problems(ctx context.Context) (string, error) {
	own := filter(paths.Unique(walk.changed), func(file paths.Path) bool { return !walk.w.IsDependency(file) })
	results, err := walk.w.Language.DiagnoseAround(ctx, own, language.Warning)
	if err != nil {
		return "", err
	}
	report, err := reportProblems(ctx, walk.w, results, language.Warning, 0)
	if err != nil && ctx.Err() == nil {
		return "Problems: " + err.Error(), nil //nolint:nilerr // the users and the tests still stand
	}
	return report, err
}

func (walk *impactWalk) report(ctx context.Context) (string, error) {
	if err := walk.run(ctx); err != nil {
		return "", err
	}
	w := walk.w
	var direct, indirect, tests []string
	uses := 0
	for _, file := range slices.SortedFunc(maps.Keys(walk.reached), paths.Path.Compare) {
		switch count := walk.reached[file]; {
		case isTest(w, file):
			tests = append(tests, w.Name(file))
		case count > 0:
			direct, uses = append(direct, fmt.Sprintf("%s (%d)", w.Name(file), count)), uses+count
		case !slices.Contains(walk.changed, file):
			indirect = append(indirect, w.Name(file))
		}
	}
	lines := []string{"Risk: " + risk(len(direct), len(tests), walk.cut), "No uses outside tests"}
	if uses > 0 {
		lines[1] = text.Count(uses, "use") + ": " + text.List(direct, maxImpactFiles)
	}
	if len(indirect) > 0 {
		lines = append(lines, "Reached through those: "+text.List(indirect, maxImpactFiles))
	}
	if len(tests) > 0 {
		lines = append(lines, "Tests: "+text.List(tests, maxImpactFiles))
	}
	if walk.cut {
		lines = append(lines, fmt.Sprintf("[Stopped after %s, so there may be more. Ask about fewer files, or about a user.]", text.Count(walk.followed, "symbol")))
	}
	return joinLines(lines...), nil
}

func risk(files, tests int, cut bool) string {
	level := 0
	for _, applies := range []bool{files >= severalFiles, files >= manyFiles, files > 0 && tests == 0} {
		if applies {
			level++
		}
	}
	coverage := "reached by " + text.Count(tests, "test file")
	if cut {
		coverage += " so far"
	}
	return fmt.Sprintf("%s (used in %s, %s)", []string{"low", "medium", "high", "high"}[level], text.Count(files, "file"), coverage)
}

var testFile = regexp.MustCompile(`(?:^|/)(?:tests?|__tests__|specs?|e2e)/|[._-](?:test|spec)\.\w+$|(?:^|/)test_[^/]*$|[a-z]Tests?\.\w+$`)

func isTest(w *workspace.Workspace, file paths.Path) bool {
	spelled, folder, _ := w.Hold(file)
	relative, _ := spelled.Within(folder)
	return testFile.MatchString(relative)
}
