package workspace

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"deskbridge/core/paths"
	"deskbridge/core/secret"
)

// secretListing is the secret files in one list of source files.
type secretListing struct {
	filter      secret.Filter
	all, secret []paths.Path
}

// latestListing saves each hover a look at every file's name. A back end gives the same list until a file comes or goes.
var latestListing atomic.Pointer[secretListing]

// SecretSources are the secret files that a language server reads as code. Most workspaces have none.
func (w *Workspace) SecretSources(ctx context.Context) ([]paths.Path, error) {
	all, err := w.documents.SourceFiles(ctx)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	known := latestListing.Load()
	if known == nil || len(known.all) != len(all) || &known.all[0] != &all[0] || !known.filter.Equal(w.secrets) {
		known = &secretListing{w.secrets, all, slices.DeleteFunc(slices.Clone(all), func(file paths.Path) bool { return !w.IsSecret(file) })}
		latestListing.Store(known)
	}
	return known.secret, nil
}

var (
	// literal is a string as a type shows it, which may be cut short, or a number too long to be guessed.
	literal = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"?|\b\d{5,}`)
	// literalBreak is where a literal's spelling may differ from its source's.
	literalBreak = regexp.MustCompile(`\\(?:u[[:xdigit:]]{4}|.)|["'…]|\.\.\.`)
)

// Masker gives a function for what a language server has worded. A type carries a value wherever that is passed on,
// so the function hides the literals that occur in secret source files.
func (w *Workspace) Masker(ctx context.Context) (func(string) string, error) {
	files, err := w.SecretSources(ctx)
	if err != nil || len(files) == 0 {
		return func(worded string) string { return worded }, err
	}
	documents, err := w.documents.Read(ctx, files)
	isSecret := func(piece string) bool {
		const shortest = 4
		return len(piece) >= shortest && slices.ContainsFunc(documents, func(document Document) bool {
			return document.Text != nil && strings.Contains(document.Text.String(), piece)
		})
	}
	return func(worded string) string {
		return literal.ReplaceAllStringFunc(worded, func(found string) string {
			if slices.ContainsFunc(literalBreak.Split(found, -1), isSecret) {
				return "‹secret›"
			}
			return found
		})
	}, err
}
