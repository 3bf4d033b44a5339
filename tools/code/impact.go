package code

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/workspace"
)

// maxFollowed bounds the searches for references in one walk.
const maxFollowed = 120

// impactWalk goes from symbols to their references, from each to the declaration that it is in, and so on.
type impactWalk struct {
	w *workspace.Workspace
	// changed are the files that were named or that declare the symbols, and whole are the former.
	changed, whole []paths.Path
	symbols        []language.Point

	// reached counts each file's direct uses. A file that is only reached through others has 0.
	reached  map[paths.Path]int
	outlines map[paths.Path][]language.Symbol
	seen     map[language.Point]bool
	followed int
	cut      bool
}

func newImpactWalk(w *workspace.Workspace) *impactWalk {
	return &impactWalk{w: w, reached: map[paths.Path]int{}, outlines: map[paths.Path][]language.Symbol{}, seen: map[language.Point]bool{}}
}

func (walk *impactWalk) addSymbol(ctx context.Context, t target) error {
	at, err := t.locate(ctx, walk.w)
	if err != nil {
		return err
	}
	definitions, err := locationsOf(ctx, walk.w, language.Definition, at)
	if err != nil {
		return err
	}
	if len(definitions) == 0 {
		answer, err := nothingAt(ctx, walk.w, "symbol", at)
		return cmp.Or(err, errors.New(answer))
	}
	for _, definition := range pointsOf(definitions) {
		walk.seen[definition], walk.changed = true, append(walk.changed, definition.File)
	}
	if walk.w.IsDependency(definitions[0].File) {
		walk.changed = append(walk.changed, at.File)
	} else {
		at = definitions[0].Point()
	}
	walk.symbols = append(walk.symbols, at)
	return nil
}

func (walk *impactWalk) addFile(ctx context.Context, path string) error {
	file, err := walk.w.ResolveFile(ctx, path)
	if err != nil {
		return err
	}
	outline, err := walk.w.Language.Outline(ctx, file)
	for _, symbol := range outline {
		if !isAnonymous(symbol) && !walk.seen[symbol.Point()] {
			walk.seen[symbol.Point()], walk.symbols = true, append(walk.symbols, symbol.Point())
		}
	}
	walk.changed, walk.whole = append(walk.changed, file), append(walk.whole, file)
	if isTest(walk.w, file) {
		walk.reached[file] = 0
	}
	return err
}

func (walk *impactWalk) run(ctx context.Context) error {
	until := time.Now().Add(walkTime)
	spent := func() bool {
		walk.cut = walk.followed >= maxFollowed || time.Now().After(until)
		return walk.cut
	}
	for level, direct := walk.symbols, true; len(level) > 0; direct = false {
		var uses []language.Point
		for batch := range slices.Chunk(level, concurrentQueries) {
			if spent() {
				break
			}
			found, err := mapConcurrently(ctx, batch, func(ctx context.Context, at language.Point) ([]language.Point, error) {
				references, _, err := referencesTo(ctx, walk.w, at)
				return references, err
			})
			if err != nil {
				return err
			}
			uses, walk.followed = append(uses, slices.Concat(found...)...), walk.followed+len(batch)
		}
		level = nil
		for inFile := range runsByFile(walk.record(uses, direct)) {
			if walk.cut || spent() {
				return nil
			}
			users, err := walk.usersAt(ctx, inFile)
			if err != nil {
				return err
			}
			level = append(level, users...)
		}
	}
	return nil
}

// record counts uses, and gives those through which the change can spread further.
func (walk *impactWalk) record(uses []language.Point, direct bool) (spreading []language.Point) {
	slices.SortFunc(uses, comparePoints)
	for inFile := range runsByFile(slices.Compact(uses)) {
		file := inFile[0].File
		inFile = filter(inFile, func(use language.Point) bool { return !walk.seen[use] })
		if len(inFile) == 0 || slices.Contains(walk.whole, file) || walk.w.IsDependency(file) {
			continue
		}
		count := walk.reached[file]
		if direct {
			count += len(inFile)
		}
		walk.reached[file] = count
		if !isTest(walk.w, file) {
			spreading = append(spreading, inFile...)
		}
	}
	return spreading
}

// usersAt are the declarations around some places in one file, less those that the walk has met.
func (walk *impactWalk) usersAt(ctx context.Context, uses []language.Point) (users []language.Point, err error) {
	file := uses[0].File
	outline, known := walk.outlines[file]
	if !known {
		outline, err = walk.w.Language.Outline(ctx, file)
		walk.outlines[file] = outline
	}
	for _, use := range uses {
		if user := declarationAround(outline, use.Position); user != nil && !walk.seen[user.Point()] {
			walk.seen[user.Point()], users = true, append(users, user.Point())
		}
	}
	return users, err
}

// declarationAround is the innermost declaration that other code can name.
func declarationAround(outline []language.Symbol, at position.Position) *language.Symbol {
	for i, symbol := range outline {
		if isAnonymous(symbol) || !extentOf(symbol.Location).Contains(at) {
			continue
		}
		if slices.Contains([]string{"class", "module", "namespace"}, symbol.Kind) {
			return cmp.Or(declarationAround(symbol.Children, at), &outline[i])
		}
		return &outline[i]
	}
	return nil
}
