package intel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
	"deskbridge/core/workspace"
)

// actionDialect is what a dialect may add to the editor's code actions.
type actionDialect interface {
	// offer puts a query to the editor once the server can answer it in full.
	offer(ctx context.Context, c *Call, query protocol.ActionQuery) ([]protocol.OfferedAction, error)
	// isOpaque reports whether an action with no edit is known never to give one.
	isOpaque(offered protocol.OfferedAction) bool
	// ownEdit gives the edit of an action for which the editor cannot get it, and nil for any other.
	ownEdit(ctx context.Context, c *Call, at language.Location, offered protocol.OfferedAction) (*language.Edit, error)
}

func (c *Call) actionDialect(file paths.Path) actionDialect {
	if own, ok := c.serverFor(file).dialect.(actionDialect); ok {
		return own
	}
	return plainActions{}
}

// Actions does not have edits worked out: that is slow, and a server shows the person an error when it fails.
func (c *Call) Actions(ctx context.Context, at language.Location, kind string) ([]language.Action, error) {
	dialect := c.actionDialect(at.File)
	offers, err := dialect.offer(ctx, c, protocol.ActionQuery{File: at.File, Range: at.Range, Kind: kind})
	actions := make([]language.Action, len(offers))
	for i, offered := range offers {
		actions[i] = offered.Action
		actions[i].Opaque = offered.Unsupported || isBlank(offered.Edit) && (dialect.isOpaque(offered) || editorCommand.MatchString(offered.Command))
		if isBlank(offered.Edit) {
			actions[i].Edit = nil
		}
	}
	if dialect == (plainActions{}) && len(offers) == 0 && strings.HasPrefix(kind, "source.") {
		c.note("the language's extension offers no " + kind + " here: it has none, or there is nothing to do")
	}
	return actions, err
}

// editorCommand matches what the editor offers in any file: snippets and chat.
var editorCommand = regexp.MustCompile(`^(?:editor\.action|inlineChat|vscode\.editorChat|github\.copilot)\.`)

func isBlank(proposed *language.Edit) bool {
	return proposed == nil || len(proposed.Files)+len(proposed.Removed) == 0
}

var errOpaque = errors.New("this action gives no edit: it runs a command that only the person can use, in the editor")

// ActionEdit never runs an action's command, which could edit documents or ask the person something. What follows an
// edit is such as a rename box.
func (c *Call) ActionEdit(ctx context.Context, at language.Location, action language.Action) (language.Edit, error) {
	_, serial := c.changes.since(math.MaxInt)
	proposed, err := c.resolveAction(ctx, at, action)
	if err == nil || c.pollAgain(ctx) != nil {
		return proposed, err
	}
	// An action vanishes when its file changes, and that is then the reason to give.
	if changes, _ := c.changes.since(serial); slices.ContainsFunc(changes, func(changed change) bool { return changed.covers(at.File) }) {
		return proposed, fmt.Errorf("the edit is refused:\n%s %w", at.File.Name(), workspace.ErrChanged)
	}
	return proposed, err
}

func (c *Call) resolveAction(ctx context.Context, at language.Location, action language.Action) (language.Edit, error) {
	switch {
	case action.Opaque:
		return language.Edit{}, errOpaque
	case action.Edit != nil:
		return *action.Edit, nil
	}
	dialect := c.actionDialect(at.File)
	query := protocol.ActionQuery{File: at.File, Range: at.Range, Kind: action.Kind}
	// The editor resolves only from the top of the list, so the first round finds out how far down to go.
	for range 2 {
		offers, err := dialect.offer(ctx, c, query)
		if err != nil {
			return language.Edit{}, err
		}
		i := slices.IndexFunc(offers, func(offered protocol.OfferedAction) bool { return isSameAction(offered.Action, action) })
		if i < 0 {
			break
		}
		own, err := dialect.ownEdit(ctx, c, at, offers[i])
		switch {
		case err != nil:
			return language.Edit{}, err
		case own != nil:
			return *own, nil
		case i >= query.Resolve:
			query.Resolve = i + 1
		default:
			return resolvedEdit(offers[i])
		}
	}
	return language.Edit{}, fmt.Errorf("the language server no longer offers %q. Call again", action.Title)
}

func isSameAction(a, b language.Action) bool {
	return a.Title == b.Title && a.Kind == b.Kind && (a.Fixes == nil || b.Fixes == nil || a.Fixes.Range == b.Fixes.Range)
}

func resolvedEdit(offered protocol.OfferedAction) (language.Edit, error) {
	switch {
	case offered.Unsupported, isBlank(offered.Edit) && offered.Command != "" && !slices.Contains(tsTelemetry, offered.Command):
		return language.Edit{}, errOpaque
	case offered.Edit != nil:
		return *offered.Edit, nil
	case offered.Kind == language.OrganizeImports:
		return language.Edit{}, nil
	}
	return language.Edit{}, fmt.Errorf("the language server could not work out %q here. Try a range of whole statements or one whole expression", offered.Title)
}

// plainActions is for a server that publishes the problems of an open file, which its quick fixes then refer to.
type plainActions struct{}

func (plainActions) offer(ctx context.Context, c *Call, query protocol.ActionQuery) ([]protocol.OfferedAction, error) {
	if query.Kind == language.OrganizeImports {
		return c.offers(ctx, query)
	}
	// A server that publishes in stages may have withdrawn a problem, and with it the fix, for a moment.
	for tries := 1; ; tries++ {
		problems, err := c.problemsOfOpen(ctx, query.File)
		if err != nil {
			return nil, err
		}
		offers, err := c.offers(ctx, query)
		if err != nil || tries == maxOfferTries {
			return offers, err
		}
		published, err := c.published(ctx, query.File)
		if err != nil || len(withoutProblems(problems, published.Files[0].Diagnostics)) == 0 {
			return offers, err
		}
	}
}

const maxOfferTries = 3

func (plainActions) isOpaque(protocol.OfferedAction) bool { return false }

func (plainActions) ownEdit(context.Context, *Call, language.Location, protocol.OfferedAction) (*language.Edit, error) {
	return nil, nil
}

// problemsOfOpen opens a file and waits for its diagnostics.
func (c *Call) problemsOfOpen(ctx context.Context, file paths.Path) ([]language.Diagnostic, error) {
	files := []paths.Path{file}
	if err := c.askOpen(ctx, files, func() (bool, error) { return true, nil }); err != nil {
		return nil, err
	}
	results, err := c.Diagnose(ctx, files, language.Hint)
	if err != nil || len(results) == 0 {
		return nil, err
	}
	if results[0].Unchecked != "" {
		c.note("quick fixes may be missing, as "+results[0].Unchecked, file)
	}
	return results[0].Diagnostics, nil
}

func (c *Call) offers(ctx context.Context, query protocol.ActionQuery) ([]protocol.OfferedAction, error) {
	var offers []protocol.OfferedAction
	err := c.askOpen(ctx, []paths.Path{query.File}, func() (found bool, err error) {
		offers, err = protocol.GetActions.Call(ctx, c.conn, query)
		return len(offers) > 0, err
	})
	return offers, err
}
