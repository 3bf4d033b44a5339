package intel

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/workspace"
)

// tsPipeline keeps tsserver busy while replies travel, without queueing more than the budget allows.
const tsPipeline = 4

func (t *typeScript) diagnose(ctx context.Context, c *Call, request diagnosis) ([]language.FileDiagnostics, error) {
	results := make([]language.FileDiagnostics, len(request.files))
	checks, checking := errgroup.WithContext(ctx)
	checks.SetLimit(tsPipeline)
	for i, file := range request.files {
		checks.Go(func() error {
			results[i].File = file
			if time.Now().After(request.until) {
				results[i].Unchecked = outOfTime
				return nil
			}
			var err error
			results[i].Diagnostics, err = t.check(checking, c, file, request)
			switch {
			case errors.Is(err, errAbsent) || checking.Err() != nil:
				return err
			case errors.Is(err, errNoProject) && !request.named:
				results[i].File = paths.Path{}
			case err != nil:
				results[i].Unchecked = err.Error()
			}
			return nil
		})
	}
	published, err := c.published(ctx, request.files...)
	if err := errors.Join(checks.Wait(), err); err != nil {
		return nil, err
	}
	if err := c.noteUntyped(ctx, results); err != nil {
		return nil, err
	}
	// Linters publish in their own time.
	for i, known := range published.Files {
		for _, diagnostic := range known.Diagnostics {
			if diagnostic.Source != tsSource && diagnostic.Source != tsSource+"-plugin" {
				if ago(known.Reported) > ago(known.Edited) {
					c.note("problems from other tools than TypeScript are from before the latest change", known.File)
				}
				results[i].Diagnostics = append(results[i].Diagnostics, diagnostic)
			}
		}
	}
	return slices.DeleteFunc(results, func(result language.FileDiagnostics) bool { return result.File.IsZero() }), nil
}

func (t *typeScript) check(ctx context.Context, c *Call, file paths.Path, request diagnosis) ([]language.Diagnostic, error) {
	passes := []string{syntaxPass, semanticPass}
	if request.least == language.Hint {
		passes = append(passes, suggestionPass)
	}
	found := make([][]language.Diagnostic, len(passes))
	pull := func(project paths.Path, _ bool) error {
		var pulls errgroup.Group
		for i, pass := range passes {
			pulls.Go(func() (err error) {
				found[i], err = c.tsPull(ctx, pass, file, project)
				return err
			})
		}
		return pulls.Wait()
	}
	var err error
	if !request.named && c.isGenerated(file) && !slices.Contains([]string{".ts", ".tsx"}, file.Ext()) {
		err = pull(paths.Path{}, false) // a build's output is not worth a project of its own
	} else {
		err = t.inProject(ctx, c, file, pull)
	}
	return slices.Concat(found...), err
}

var checksJavaScript = regexp.MustCompile(`"checkJs"\s*:\s*true|@ts-check\b`)

// noteUntyped points out the JavaScript files in which TypeScript looks at little more than the syntax.
func (c *Call) noteUntyped(ctx context.Context, results []language.FileDiagnostics) error {
	const examples = 3
	roots, err := c.projectRoots(ctx, ".json")
	var looked int
	for _, result := range results {
		if err != nil || looked == examples || !strings.Contains(result.File.Ext(), "js") {
			continue
		}
		looked++
		var documents []workspace.Document
		documents, err = c.Read(ctx, keep([]paths.Path{result.File, roots[roots.above(result.File)]}, paths.Path.OnDisk))
		if !slices.ContainsFunc(documents, func(document workspace.Document) bool {
			return document.Text != nil && checksJavaScript.MatchString(document.Text.String())
		}) {
			c.note("JavaScript is checked for syntax only, unless checkJs or a @ts-check comment turns on types")
		}
	}
	return err
}
