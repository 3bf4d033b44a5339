package intel

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

const (
	// tsGathering is how long the TypeScript extension collects file events before it sends them.
	tsGathering = 100 * time.Millisecond
	// tsOwnGathering is how long tsserver takes to look into a new directory when it does not use the editor's watcher.
	tsOwnGathering = 1100 * time.Millisecond
	// probeSlack is how much slower than usual a probe may be without a project having been loaded meanwhile.
	probeSlack = 25 * time.Millisecond
)

var tsExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}

// typeScript can be asked for any file's diagnostics, open or not.
type typeScript struct {
	// loaded maps each project root that tsserver has been made to load to the file that did it.
	loaded  sync.Map
	started atomic.Bool
	// In nanoseconds.
	semanticUntil, usualProbe atomic.Int64
	imports                   importIndex
	outlines                  outlineCaches
	reach                     reach
}

func (*typeScript) serves(file paths.Path) bool { return slices.Contains(tsExtensions, file.Ext()) }

func (t *typeScript) minds(file paths.Path) bool { return t.serves(file) || file.Ext() == ".json" }

func (t *typeScript) ready() []string {
	if t.started.Load() {
		return []string{"TypeScript and JavaScript"}
	}
	return nil
}

func (t *typeScript) catchUp(ctx context.Context, c *Call, changes []change) error {
	structural := keep(changes, func(changed change) bool { return changed.Directory || !t.serves(changed.File) })
	for root, anchor := range t.loaded.Range {
		if len(structural) > 0 || slices.ContainsFunc(changes, func(changed change) bool { return changed.File == anchor && changed.Kind == protocol.Deleted }) {
			t.loaded.Delete(root)
		}
	}
	if c.syncThroughPlugin(ctx, changes) {
		return c.awaitWatcher(ctx, structural, tsGathering)
	}
	sources, others := splitChanges(t, changes)
	for _, changed := range changes {
		if changed.Kind != protocol.Created || !slices.Contains(sources, changed.File) {
			continue
		}
		// A file that was only replaced is known to tsserver. A new one must come through its watcher, and stay
		// closed until then, or the imports that failed to find it are not tried again.
		if c.tsProbe(ctx, changed.File, paths.Path{}) != nil {
			sources, others = keep(sources, func(file paths.Path) bool { return file != changed.File }), append(others, changed)
		}
	}
	gathering := tsGathering
	if len(others) > 0 && c.tsWatchesByItself(ctx) {
		gathering = tsOwnGathering
	}
	return errors.Join(c.nudge(ctx, sources...), c.awaitWatcher(ctx, others, gathering))
}

// syncThroughPlugin tells tsserver of changed sources at once. It reports false if there is no plugin, no project
// has loaded it yet, or this version of TypeScript is strange to it.
func (c *Call) syncThroughPlugin(ctx context.Context, changes []change) bool {
	if polled, err := c.poll(ctx); err != nil || !polled.beside {
		return false
	}
	type entry struct {
		File      string `json:"file"`
		Directory bool   `json:"directory"`
	}
	entries := make([]entry, len(changes))
	for i, changed := range changes {
		entries[i] = entry{changed.File.String(), changed.Directory}
	}
	return c.tsRequest(ctx, nil, "_deskbridge/sync", map[string]any{"changes": entries}) == nil
}

// ask guards against the editor's second tsserver, which knows single files only and answers while the real one
// loads a project. A probe that only the real one takes shows that: it is held up for as long as the loading lasts.
func (t *typeScript) ask(ctx context.Context, c *Call, file paths.Path, query func() (bool, error)) error {
	if err := t.leaveSyntaxMode(ctx, c, file); err != nil {
		return err
	}
	probe := func(project paths.Path) (quick bool, err error) {
		started := time.Now()
		err = c.tsProbe(ctx, file, project)
		took, usual := time.Since(started), time.Duration(t.usualProbe.Load())
		if usual == 0 || took < usual {
			t.usualProbe.Store(int64(took))
		}
		return took < 2*usual+probeSlack, err
	}
	return t.inProject(ctx, c, file, func(project paths.Path, justLoaded bool) error {
		// Side by side, the probe costs no time.
		var queried errgroup.Group
		if !justLoaded {
			queried.Go(func() (err error) {
				_, err = query()
				return err
			})
		}
		quick, err := probe(project)
		if queryErr := queried.Wait(); err != nil || quick && !justLoaded {
			return cmp.Or(err, queryErr)
		}
		_, err = query()
		return err
	})
}

// anchors are one source file under each tsconfig, or the first file if there is none.
func (*typeScript) anchors(ctx context.Context, c *Call, sources []paths.Path) ([]paths.Path, error) {
	// A project's own sources are usually TypeScript under src, beside tool configuration that it leaves out.
	typical := func(file paths.Path) (score int) {
		for _, holds := range []bool{strings.Contains(file.Ext(), "ts"), strings.Contains(file.URI(), "/src/"), !c.isGenerated(file)} {
			if holds {
				score++
			}
		}
		return score
	}
	return c.onePerProject(ctx, sources, ".json", typical)
}

// isGenerated guesses from its place that a file is a build's output.
func (c *Call) isGenerated(file paths.Path) bool {
	return slices.ContainsFunc(c.stepsTo(file), func(name string) bool {
		return slices.Contains([]string{"dist", "build", "out", "coverage", ".next", ".nuxt", ".cache"}, name)
	})
}
