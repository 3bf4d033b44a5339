package intel

import (
	"context"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
)

// applyFix is the one command of gopls that can be asked to give its edit instead of applying it.
const applyFix = "gopls.apply_fix"

func (g *gopls) offer(ctx context.Context, c *Call, query protocol.ActionQuery) ([]protocol.OfferedAction, error) {
	// When its watcher reports a write, even one that it knows of, gopls drops its analyzers' findings for a second.
	changes, _ := c.changes.since(0)
	if err := c.awaitWatcher(ctx, minded(g, changes), lspGathering); err != nil {
		return nil, err
	}
	return plainActions{}.offer(ctx, c, query)
}

func (*gopls) isOpaque(offered protocol.OfferedAction) bool {
	return offered.Command != "" && (offered.Command != applyFix || offered.Fixes == nil)
}

// ownEdit builds the command anew, since its arguments do not leave the Go extension. A fix is named by its problem's code.
func (*gopls) ownEdit(ctx context.Context, c *Call, at language.Location, offered protocol.OfferedAction) (*language.Edit, error) {
	if offered.Command != applyFix || offered.Fixes == nil {
		return nil, nil
	}
	var answer struct {
		DocumentChanges []struct {
			// Kind is set for a file operation.
			Kind         string
			TextDocument struct{ URI paths.Path }
			Edits        []struct {
				Range   position.Range
				NewText string
			}
		}
	}
	err := c.execute(ctx, &answer, applyFix, map[string]any{
		"Fix": offered.Fixes.Code, "ResolveEdits": true,
		"Location": map[string]any{"uri": at.File.On(paths.Local), "range": offered.Fixes.Range},
	})
	var proposed language.Edit
	for _, changed := range answer.DocumentChanges {
		if changed.Kind != "" {
			return nil, errOpaque
		}
		part := language.FileEdit{File: changed.TextDocument.URI.On(at.File.Host())}
		for _, one := range changed.Edits {
			part.Edits = append(part.Edits, language.TextEdit{Range: one.Range, Text: one.NewText})
		}
		proposed.Files = append(proposed.Files, part)
	}
	return &proposed, err
}
