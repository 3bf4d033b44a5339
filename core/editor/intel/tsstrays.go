package intel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// A stray is a source file in no project that tsserver has loaded: there is no tsconfig.json, or the nearest one leaves
// it out, as it often does tests. tsserver searches a stray only while that is open.

// maxStrays are opened for one search, a batch at a time.
const maxStrays = 8 * maxHeld

// straySearch is a search that must not pass over strays.
type straySearch[Item any] struct {
	// origin is the file that is asked about, if any.
	origin paths.Path
	// mentions is true of a text in which the search may find something.
	mentions func(text string) bool
	// thorough doubts every file, where otherwise one stands for those of its kind beside it.
	thorough bool
	query    func() ([]Item, error)
	// filesOf are the files that an item shows to have been searched.
	filesOf func(Item) []paths.Path

	// silent are the possible strays that mention the name, and in which run found nothing.
	silent []paths.Path
}

// runAt is run for the uses of the name at a place.
func (s *straySearch[Item]) runAt(ctx context.Context, c *Call, at language.Point) ([]Item, error) {
	t, isTypeScript := c.serverFor(at.File).dialect.(*typeScript)
	if !isTypeScript {
		return s.query()
	}
	documents, err := c.Read(ctx, []paths.Path{at.File})
	if err != nil || documents[0].Text == nil {
		return s.query()
	}
	name := position.WordAt(documents[0].Text, at.Position)
	s.origin, s.mentions = at.File, func(text string) bool { return name != "" && strings.Contains(text, name) }
	_, exported, isCommonJS := strings.Cut(documents[0].Text.String(), "\nmodule.exports = {")
	if !isCommonJS || !s.mentions(exported) {
		return s.run(ctx, c, t)
	}
	s.thorough = true
	items, err := s.run(ctx, c, t)
	if len(s.silent) > 0 {
		c.note("TypeScript does not follow a name through module.exports, and these have it too", s.silent...)
	}
	return items, err
}

// run gives all that the query finds, some of it more than once.
func (s *straySearch[Item]) run(ctx context.Context, c *Call, t *typeScript) ([]Item, error) {
	items, err := s.query()
	if err != nil {
		return nil, err
	}
	suspects, err := t.possibleStrays(ctx, c, s.thorough)
	if err != nil {
		return nil, err
	}
	if s.silent, err = c.mentioning(ctx, s.unseen(suspects, items), s.mentions); err != nil {
		return nil, err
	}
	strays := keep(s.silent, func(file paths.Path) bool { return errors.Is(c.tsProbe(ctx, file, paths.Path{}), errNoProject) })
	if len(strays) > maxStrays {
		c.note(fmt.Sprintf("only %d of the %d files that have this name and are in no tsconfig.json or jsconfig.json were searched", maxStrays, len(strays)))
	}
	for batch := range slices.Chunk(strays[:min(len(strays), maxStrays)], maxHeld) {
		if !s.origin.IsZero() {
			batch = append(batch, s.origin) // or opening the others may unload its project
		}
		if _, err := c.hold(ctx, batch...); err != nil {
			return nil, err
		}
		// This waits for the projects that the batch brings with it.
		if err := c.tsProbe(ctx, batch[0], paths.Path{}); err != nil && !errors.Is(err, errNoProject) {
			return nil, err
		}
		more, err := s.query()
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	s.silent = s.unseen(s.silent, items)
	return items, ctx.Err()
}

func (s *straySearch[Item]) unseen(files []paths.Path, items []Item) []paths.Path {
	if len(files) == 0 {
		return nil
	}
	seen := map[paths.Path]bool{s.origin: true}
	for _, item := range items {
		for _, file := range s.filesOf(item) {
			seen[file] = true
		}
	}
	return keep(files, func(file paths.Path) bool { return !seen[file] })
}

func (c *Call) mentioning(ctx context.Context, files []paths.Path, mentions func(string) bool) (found []paths.Path, err error) {
	for batch := range slices.Chunk(files, readBatch) {
		documents, err := c.Read(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i, document := range documents {
			if document.Text != nil && mentions(document.Text.String()) {
				found = append(found, batch[i])
			}
		}
	}
	return found, nil
}

// coverage remembers which files the nearest tsconfig.json takes in.
type coverage struct {
	updating turn
	serial   int
	sources  int
	// byKind goes by a directory and an ending such as "test.ts", as the patterns of a tsconfig.json mostly do.
	byKind    map[fileKind]bool
	uncovered []paths.Path
}

type fileKind struct {
	directory paths.Path
	ending    string
}

// possibleStrays leaves out what a build has written.
func (t *typeScript) possibleStrays(ctx context.Context, c *Call, thorough bool) ([]paths.Path, error) {
	known := &t.reach.coverage
	if err := known.updating.take(ctx); err != nil {
		return nil, err
	}
	defer known.updating.release()
	changes, serial := c.changes.since(known.serial)
	sources, err := c.SourceFiles(ctx)
	written := func(file paths.Path) bool { return t.serves(file) && !c.isGenerated(file) }
	if err != nil || thorough {
		return keep(sources, written), err
	}
	if changes = minded(t, changes); len(changes) == 0 && len(sources) == known.sources {
		return known.uncovered, nil
	}
	if known.byKind == nil || slices.ContainsFunc(changes, func(changed change) bool { return !t.serves(changed.File) }) {
		known.byKind = map[fileKind]bool{}
	}
	roots, err := c.projectRoots(ctx, ".json")
	if err != nil {
		return nil, err
	}
	var uncovered []paths.Path
	for _, file := range keep(sources, t.serves) {
		_, ending, _ := strings.Cut(file.Name(), ".")
		kind := fileKind{file.Dir(), ending}
		covered, asked := known.byKind[kind]
		if !asked {
			project := roots[roots.above(file)]
			covered = !written(file) || !project.IsZero() && c.tsProbe(ctx, file, project) == nil
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			known.byKind[kind] = covered
		}
		if !covered {
			uncovered = append(uncovered, file)
		}
	}
	known.serial, known.sources, known.uncovered = serial, len(sources), uncovered
	return uncovered, nil
}
