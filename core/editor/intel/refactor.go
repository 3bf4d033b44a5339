package intel

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
	"deskbridge/core/text"
)

// Format asks the first formatter that has something to change.
func (c *Call) Format(ctx context.Context, file paths.Path, within *position.Range) ([]language.TextEdit, error) {
	var edits []language.TextEdit
	err := c.askOpen(ctx, []paths.Path{file}, func() (found bool, err error) {
		edits, err = protocol.ProposeFormat.Call(ctx, c.conn, protocol.FormatQuery{File: file, Range: within})
		return len(edits) > 0, err
	})
	if _, unknown := c.serverFor(file).dialect.(*anyServer); unknown && len(edits) == 0 {
		c.note("the editor gives the same answer when it has no formatter for a language")
	}
	return edits, err
}

// Rename makes up for the places that a server passes over, or says where they may be.
func (c *Call) Rename(ctx context.Context, at language.Point, newName string) (language.Edit, error) {
	own := c.serverFor(at.File).dialect
	if _, isTypeScript := own.(*typeScript); isTypeScript {
		return c.tsRename(ctx, at, newName)
	}
	proposed, err := c.checkedRename(ctx, at, newName)
	if g, isGo := own.(*gopls); isGo && err == nil {
		err = c.noteOtherBuilds(ctx, g, at, proposed)
	}
	return proposed, err
}

// tsRename covers every project, and the files that are in none. TypeScript stops at `export { name }`, which it turns
// into an alias, so the rename goes on from each of those.
func (c *Call) tsRename(ctx context.Context, at language.Point, newName string) (language.Edit, error) {
	if err := c.reachUsers(ctx, at.File); err != nil {
		return language.Edit{}, err
	}
	var all language.Edit
	seen := map[language.Point]bool{}
	for starts := []language.Point{at}; len(starts) > 0; starts = starts[1:] {
		search := straySearch[language.Edit]{thorough: true, filesOf: editedFiles, query: func() ([]language.Edit, error) {
			proposed, err := c.checkedRename(ctx, starts[0], newName)
			return []language.Edit{proposed}, err
		}}
		rounds, err := search.runAt(ctx, c, starts[0])
		if err != nil {
			return language.Edit{}, err
		}
		for _, round := range rounds {
			all.Removed = paths.Unique(append(all.Removed, round.Removed...))
			for _, part := range round.Files {
				for _, one := range part.Edits {
					place := language.Point{File: part.File, Position: one.Range.Start}
					if seen[place] {
						continue
					}
					if seen[place] = true; strings.HasPrefix(one.Text, newName+" as ") {
						one.Text, starts = newName, append(starts, place)
					}
					all.Files = append(all.Files, language.FileEdit{File: part.File, Edits: []language.TextEdit{one}})
				}
			}
		}
	}
	return all, nil
}

func editedFiles(proposed language.Edit) []paths.Path {
	files := make([]paths.Path, len(proposed.Files))
	for i, part := range proposed.Files {
		files[i] = part.File
	}
	return paths.Unique(files)
}

// checkedRename makes sure that a rename's ranges hold the old name.
func (c *Call) checkedRename(ctx context.Context, at language.Point, newName string) (language.Edit, error) {
	var misread []paths.Path
	// A server decodes a closed file in its own way. Once that is open, it gets the editor's text.
	for range 2 {
		proposed, err := c.proposeRename(ctx, protocol.RenameQuery{Point: at, NewName: newName}, misread)
		if err != nil {
			return language.Edit{}, err
		}
		if misread, err = c.misplacedRenames(ctx, at, newName, proposed); len(misread) == 0 {
			return proposed, err
		}
	}
	return language.Edit{}, fmt.Errorf("the language server's places in %s do not hold the old name. If the file has just changed, call again", misread[0].Name())
}

func (c *Call) proposeRename(ctx context.Context, query protocol.RenameQuery, alsoOpen []paths.Path) (language.Edit, error) {
	var outcome protocol.RenameOutcome
	err := c.askOpen(ctx, append([]paths.Path{query.File}, alsoOpen...), func() (found bool, err error) {
		outcome, err = protocol.ProposeRename.Call(ctx, c.conn, query)
		return len(outcome.Edit.Files) > 0, err
	})
	if err == nil && (outcome.Refusal != "" || len(outcome.Edit.Files)+len(outcome.Edit.Removed) == 0) {
		const maxReason = 600
		reason := cmp.Or(text.OneLine(outcome.Refusal), "it found nothing to rename there")
		err = errors.New("the language server refused: " + text.Elide(reason, maxReason))
	}
	return outcome.Edit, err
}

// askOpen is for the features that the editor offers only on open documents. The question is about the first.
func (c *Call) askOpen(ctx context.Context, files []paths.Path, query func() (found bool, err error)) error {
	return c.withServer(ctx, files[0], func(s *server) error {
		held, err := c.hold(ctx, files...)
		if err != nil {
			return err
		}
		if held[0].Error != "" {
			return errors.New(held[0].Error)
		}
		return s.ask(ctx, c, files[0], query)
	})
}

// misplacedRenames lists the files in which the new name would replace something as long as the old one, but different.
func (c *Call) misplacedRenames(ctx context.Context, at language.Point, newName string, proposed language.Edit) ([]paths.Path, error) {
	files := editedFiles(proposed)
	documents, err := c.Read(ctx, files)
	if err != nil {
		return nil, err
	}
	oldName, replaced := "", map[paths.Path][]string{}
	for _, part := range proposed.Files {
		source := documents[slices.Index(files, part.File)].Text
		for _, one := range part.Edits {
			if source == nil || one.Text != newName {
				continue
			}
			replaced[part.File] = append(replaced[part.File], source.Slice(one.Range))
			if part.File == at.File && one.Range.Contains(at.Position) {
				oldName = source.Slice(one.Range)
			}
		}
	}
	return keep(files, func(file paths.Path) bool {
		return slices.ContainsFunc(replaced[file], func(found string) bool {
			return position.Units(found) == position.Units(oldName) && !strings.EqualFold(found, oldName)
		})
	}), nil
}

// countsLinesDifferently reports whether a server's line numbers for a file are not the editor's.
func countsLinesDifferently(s *server, content []byte) bool {
	_, isTypeScript := s.dialect.(*typeScript)
	return isTypeScript && bytes.ContainsAny(content, "\u2028\u2029")
}
