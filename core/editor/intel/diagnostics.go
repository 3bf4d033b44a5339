package intel

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
	"deskbridge/core/workspace"
)

// checkingBudget is how long one call keeps starting on more files.
const checkingBudget = 20 * time.Second

// Why a file stays due for the next call.
const (
	outOfTime   = "there was no time left: call again to continue"
	notReloaded = "the editor still has the earlier text of a file that changed: call again"
)

// Diagnose checks files.
func (c *Call) Diagnose(ctx context.Context, files []paths.Path, least language.Level) ([]language.FileDiagnostics, error) {
	results, err := c.diagnose(ctx, diagnosis{files: files, least: least, named: true})
	c.survey.record(results, nil)
	asked := setOf(files)
	return slices.DeleteFunc(results, func(result language.FileDiagnostics) bool { return !asked[result.File] }), err
}

// DiagnoseAround checks files and their dependents.
func (c *Call) DiagnoseAround(ctx context.Context, files []paths.Path, least language.Level) ([]language.FileDiagnostics, error) {
	affected, err := c.affectedBy(ctx, asModified(files))
	if err != nil {
		return nil, err
	}
	if affected, err = c.existing(ctx, paths.Unique(affected)); err != nil {
		return nil, err
	}
	results, err := c.diagnose(ctx, diagnosis{files: affected, least: least})
	c.survey.record(results, nil)
	return results, err
}

func (c *Call) diagnose(ctx context.Context, request diagnosis) ([]language.FileDiagnostics, error) {
	request.until = time.Now().Add(checkingBudget)
	var (
		mu      sync.Mutex
		results []language.FileDiagnostics
	)
	servers, checking := errgroup.WithContext(ctx)
	for _, files := range c.byServer(c.withoutProjectFiles(request)) {
		part := request
		part.files = files
		servers.Go(func() error {
			return c.withServer(checking, files[0], func(s *server) error {
				found, err := s.diagnose(checking, c, part)
				mu.Lock()
				defer mu.Unlock()
				results = append(results, found...)
				return err
			})
		})
	}
	if err := servers.Wait(); err != nil {
		return nil, err
	}
	options, err := c.diagnoseOptions(ctx, request, results)
	results = append(results, options...)
	// A project file may be reported by its own server and by the one that reads it.
	slices.SortStableFunc(results, func(a, b language.FileDiagnostics) int { return cmp.Compare(a.Unchecked, b.Unchecked) })
	seen := map[paths.Path]bool{}
	results = slices.DeleteFunc(results, func(result language.FileDiagnostics) bool {
		defer func() { seen[result.File] = true }()
		return seen[result.File]
	})
	c.changes.mu.Lock()
	lagging := c.byServer(c.changes.lagging)
	c.changes.mu.Unlock()
	for i, result := range results {
		results[i].Diagnostics = language.AtLeast(request.least, result.Diagnostics)
		if slices.ContainsFunc(lagging[c.serverFor(result.File)], func(file paths.Path) bool { return isCode(file) || file == result.File }) {
			results[i].Unchecked = notReloaded
		}
	}
	return results, err
}

// withoutProjectFiles leaves out what is diagnosed along with the sources that it governs.
func (c *Call) withoutProjectFiles(request diagnosis) []paths.Path {
	hasGo := slices.ContainsFunc(request.files, func(file paths.Path) bool {
		_, isGopls := c.serverFor(file).dialect.(*gopls)
		return isGopls
	})
	return keep(request.files, func(file paths.Path) bool {
		return !isCompilerOptions(file) && (request.named || !hasGo || !isModuleFile(file))
	})
}

// affectedBy lists the changed source files, then those that depend on them.
func (c *Call) affectedBy(ctx context.Context, changes []change) ([]paths.Path, error) {
	var affected []paths.Path
	for _, changed := range slices.Backward(changes) {
		switch {
		case changed.Kind == protocol.Deleted:
		case changed.Directory:
			sources, err := c.SourceFiles(ctx)
			if err != nil {
				return nil, err
			}
			affected = append(affected, keep(sources, changed.covers)...)
		case isCode(changed.File):
			affected = append(affected, changed.File)
		}
	}
	for _, s := range c.dialects {
		if relevant := minded(s, changes); len(relevant) > 0 {
			dependents, err := s.dependents(ctx, c, relevant)
			if err != nil {
				return nil, err
			}
			affected = append(affected, dependents...)
		}
	}
	return affected, nil
}

// existing keeps the workspace's files that are still there. A deleted file's diagnostics linger in the editor.
func (c *Call) existing(ctx context.Context, files []paths.Path) ([]paths.Path, error) {
	info := c.info()
	entries, err := c.Inspect(ctx, files)
	if err != nil {
		return nil, err
	}
	gone := map[paths.Path]bool{}
	for i, file := range files {
		_, _, held := info.Hold(file)
		gone[file] = !held || entries[i].Kind != workspace.File
	}
	c.survey.drop(gone)
	return slices.DeleteFunc(files, func(file paths.Path) bool { return gone[file] }), nil
}

func setOf(files []paths.Path) map[paths.Path]bool {
	set := make(map[paths.Path]bool, len(files))
	for _, file := range files {
		set[file] = true
	}
	return set
}

// changeInterval is how often a wait looks for news.
const changeInterval = 100 * time.Millisecond

// AwaitChange waits for a write or a report.
func (c *Call) AwaitChange(ctx context.Context) error {
	for {
		published, err := c.published(ctx, c.info().Folders...) // only the count matters
		if err != nil {
			return err
		}
		if err := c.pollAgain(ctx); err != nil {
			return err
		}
		_, serial := c.changes.since(math.MaxInt)
		// What happened before a call's first wait is not known, so that one ends at once.
		if seen := [2]int{serial, published.Reports}; c.awaited == nil || seen != *c.awaited {
			c.awaited = &seen
			return nil
		}
		if err := sleep(ctx, changeInterval); err != nil {
			return err
		}
	}
}
