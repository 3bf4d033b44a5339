package intel

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
)

// errNoProject means that tsserver has loaded no project with the file in it.
var errNoProject = errors.New("it is in no TypeScript project")

// tsRequest sends one of the few requests that the editor passes on to tsserver.
func (c *Call) tsRequest(ctx context.Context, body any, command string, arguments any) error {
	response := struct {
		Type string
		Body any
	}{Body: body}
	err := c.execute(ctx, &response, "typescript.tsserverRequest", command, arguments)
	switch {
	case err == nil && response.Type == "response":
		return nil
	case err == nil:
		return fmt.Errorf("not ready: the TypeScript server gave no answer (%s). Call again", response.Type)
	case errors.Is(err, errAbsent) || ctx.Err() != nil:
		return err
	case strings.Contains(err.Error(), "No Project") || strings.Contains(err.Error(), "Could not find source file") || strings.Contains(err.Error(), "does not contain document"):
		return errNoProject
	}
	// The first line names the server, the second gives the cause, and a stack follows.
	lines := strings.SplitN(err.Error(), "\n", 3)
	return errors.New(text.OneLine(strings.Join(lines[:min(2, len(lines))], ": ")))
}

type tsLocation struct{ Line, Offset int }

func (l tsLocation) position() position.Position {
	return position.Position{Line: l.Line - 1, Character: l.Offset - 1}
}

type tsDiagnostic struct {
	Start, End     tsLocation
	Text, Category string
	Source         string
	Code           int
}

// The three passes that tsserver can run on one file.
const (
	syntaxPass     = "syntacticDiagnosticsSync"
	semanticPass   = "semanticDiagnosticsSync"
	suggestionPass = "suggestionDiagnosticsSync"
)

// tsSource marks the diagnostics that the editor got from tsserver.
const tsSource = "ts"

var tsLevels = map[string]language.Level{
	"error": language.Error, "warning": language.Warning, "message": language.Info, "suggestion": language.Hint,
}

// tsPull runs a pass. It waits while the file's project loads.
// The project is a tsconfig.json, or zero for whichever tsserver picks.
func (c *Call) tsPull(ctx context.Context, pass string, file, project paths.Path) ([]language.Diagnostic, error) {
	var found []tsDiagnostic
	if err := c.tsRequest(ctx, &found, pass, map[string]string{"file": file.String(), "projectFileName": toSlashes(project)}); err != nil {
		return nil, err
	}
	diagnostics := make([]language.Diagnostic, len(found))
	for i, d := range found {
		diagnostics[i] = language.Diagnostic{
			Range: position.Range{Start: d.Start.position(), End: d.End.position()},
			Level: tsLevels[d.Category], Message: d.Text, Source: tsSource, Code: strconv.Itoa(d.Code),
		}
	}
	return diagnostics, nil
}

// tsProbe waits for a file's project to load, and fails if there is none.
func (c *Call) tsProbe(ctx context.Context, file, project paths.Path) error {
	_, err := c.tsPull(ctx, syntaxPass, file, project)
	return err
}

// toSlashes is how tsserver names a project, also on Windows.
func toSlashes(file paths.Path) string { return strings.ReplaceAll(file.String(), `\`, "/") }

// beforeSharedWatcher matches the versions of TypeScript that cannot use the editor's file watcher.
var beforeSharedWatcher = regexp.MustCompile(`Server Error \((?:[1-4]\.|5\.[0-4]\.)`)

// tsWatchesByItself provokes an error, since only those carry the server's version.
func (c *Call) tsWatchesByItself(ctx context.Context) bool {
	err := c.tsRequest(ctx, nil, "_deskbridge/version", struct{}{})
	return err != nil && beforeSharedWatcher.MatchString(err.Error())
}
