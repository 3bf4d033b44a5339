package intel

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
)

const (
	// maxFixed bounds one request: tsserver works out the fixes for each problem in turn.
	maxFixed = 40
	// tsPendingDelay is how long the TypeScript extension waits when it has a check of the file queued. It then
	// ignores the problems that it was given.
	tsPendingDelay = 500 * time.Millisecond
	tsFixAll       = language.FixAll + ".ts"
)

var (
	// tsTelemetry are the commands that follow an edit and do nothing to files.
	tsTelemetry = []string{"_typescript.didApplyRefactoring", "_typescript.didOrganizeImports"}
	// tsInteractive are the commands that ask the person something.
	tsInteractive = []string{"_typescript.moveToFileRefactoring", "_typescript.selectRefactoring", "_typescript.applyCodeActionCommand"}
	// tsFixAllCodes are what the editor's Fix All mends: unimplemented interfaces, await outside async, unreachable code.
	tsFixAllCodes = []string{"2420", "1308", "7027"}
)

// offer lends the editor the file's problems. The TypeScript extension offers fixes only for published problems, and
// publishes only for files in tabs.
func (t *typeScript) offer(ctx context.Context, c *Call, query protocol.ActionQuery) ([]protocol.OfferedAction, error) {
	// Actions indent as the last formatting request for the file did, and know nothing of a file that is not on screen.
	_, err := c.Format(ctx, query.File, &position.Range{})
	if err == nil && (query.Kind == "" || query.Kind == language.QuickFix) {
		query.Lend, err = t.unpublished(ctx, c, query.File, query.Range)
	}
	if err != nil {
		return nil, err
	}
	for tries := 1; ; tries++ {
		began := time.Now()
		offers, err := c.offers(ctx, query)
		fixed := slices.ContainsFunc(offers, func(offered protocol.OfferedAction) bool { return offered.Fixes != nil })
		if err != nil || fixed || len(query.Lend) == 0 || time.Since(began) < tsPendingDelay || tries == maxOfferTries {
			return offers, err
		}
	}
}

// unpublished gives TypeScript's problems in a range that the editor does not know of. A file in a tab is given time.
func (*typeScript) unpublished(ctx context.Context, c *Call, file paths.Path, within position.Range) ([]language.Diagnostic, error) {
	polled, err := c.poll(ctx)
	if err != nil {
		return nil, err
	}
	relevant := func(d language.Diagnostic) bool {
		return d.Source == tsSource && d.Range.Start.Compare(within.End) <= 0 && within.Start.Compare(d.Range.End) <= 0
	}
	current, err := c.problemsOfOpen(ctx, file)
	if current = keep(current, relevant); err != nil {
		return nil, err
	}
	var missing []language.Diagnostic
	var patience time.Duration
	if slices.Contains(polled.tabs, file) {
		patience = reportPatience / 2
	}
	_, err = eventually(ctx, patience, func() (bool, error) {
		published, err := c.published(ctx, file)
		if err != nil {
			return false, err
		}
		known := keep(published.Files[0].Diagnostics, relevant)
		missing = withoutProblems(current, known)
		return len(missing)+len(withoutProblems(known, current)) == 0, nil
	})
	if patience == 0 {
		missing = current // what it has for a file with no tab is left over from an earlier loan
	}
	if len(missing) > maxFixed {
		c.note(fmt.Sprintf("only the first %d of %d problems were looked at: pass line for the others", maxFixed, len(missing)))
	}
	return missing[:min(len(missing), maxFixed)], err
}

func withoutProblems(problems, others []language.Diagnostic) []language.Diagnostic {
	return keep(problems, func(d language.Diagnostic) bool {
		return !slices.ContainsFunc(others, func(other language.Diagnostic) bool { return other.Code == d.Code && other.Range == d.Range })
	})
}

func (*typeScript) isOpaque(offered protocol.OfferedAction) bool {
	return slices.Contains(tsInteractive, offered.Command)
}

// ownEdit puts Fix All together from quick fixes, since the editor's own looks at no lent problem.
func (t *typeScript) ownEdit(ctx context.Context, c *Call, at language.Location, offered protocol.OfferedAction) (*language.Edit, error) {
	if offered.Kind != tsFixAll {
		return nil, nil
	}
	problems, err := c.problemsOfOpen(ctx, at.File)
	if err != nil {
		return nil, err
	}
	var all language.Edit
	var taken []*language.Edit
	for _, problem := range problems {
		if problem.Source != tsSource || !slices.Contains(tsFixAllCodes, problem.Code) {
			continue
		}
		fixes, err := t.offer(ctx, c, protocol.ActionQuery{File: at.File, Range: problem.Range, Kind: language.QuickFix})
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(fixes, func(fix protocol.OfferedAction) bool {
			return fix.Fixes != nil && fix.Fixes.Code == problem.Code && fix.Fixes.Range == problem.Range && !isBlank(fix.Edit)
		})
		// Two awaits in one function have the same fix.
		if i >= 0 && !slices.ContainsFunc(taken, func(known *language.Edit) bool { return reflect.DeepEqual(known, fixes[i].Edit) }) {
			taken = append(taken, fixes[i].Edit)
			all.Files = append(all.Files, fixes[i].Edit.Files...)
		}
	}
	return &all, nil
}
