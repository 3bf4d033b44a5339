package intel

import (
	"context"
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

const outOfTime = "there was no time left: call again to continue"

// Diagnose checks files.
func (c *Call) Diagnose(ctx context.Context, files []paths.Path, least language.Level) ([]language.FileDiagnostics, error) {
	results, err := c.diagnose(ctx, diagnosis{files: files, least: least, named: true})
	c.survey.record(results)
	asked := setOf(files)
	return slices.DeleteFunc(results, func(result language.FileDiagnostics) bool { return !asked[result.File] }), err
}

// DiagnoseAround checks files and their dependents.
func (c *Call) DiagnoseAround(ctx context.Context, files []paths.Path, least language.Level) ([]language.FileDiagnostics, error) {
	changes := make([]change, len(files))
	for i, file := range files {
		changes[i].FileChange = protocol.FileChange{File: file, Kind: protocol.Modified}
	}
	affected, err := c.affectedBy(ctx, changes)
	if err != nil {
		return nil, err
	}
	if affected, err = c.existing(ctx, paths.Unique(affected)); err != nil {
		return nil, err
	}
	results, err := c.diagnose(ctx, diagnosis{files: affected, least: least})
	c.survey.record(results)
	return results, err
}

func (c *Call) diagnose(ctx context.Context, request diagnosis) ([]language.FileDiagnostics, error) {
	request.until = time.Now().Add(checkingBudget)
	var (
		mu      sync.Mutex
		results []language.FileDiagnostics
	)
	servers, ctx := errgroup.WithContext(ctx)
	for _, files := range c.byServer(request.files) {
		part := request
		part.files = files
		servers.Go(func() error {
			return c.withServer(ctx, files[0], func(s *server) error {
				found, err := s.diagnose(ctx, c, part)
				mu.Lock()
				defer mu.Unlock()
				results = append(results, found...)
				return err
			})
		})
	}
	err := servers.Wait()
	for i := range results {
		results[i].Diagnostics = language.AtLeast(request.least, results[i].Diagnostics)
	}
	return results, err
}

// survey remembers between calls which files a call with no paths must check.
type survey struct {
	planning turn
	serial   int

	mu sync.Mutex
	// due are the files that a change may have broken, or that had problems when last checked.
	due []paths.Path
}

func (s *survey) add(files []paths.Path) []paths.Path {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due = paths.Unique(slices.Concat(files, s.due))
	return s.due
}

func (s *survey) drop(files map[paths.Path]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due = slices.DeleteFunc(slices.Clone(s.due), func(file paths.Path) bool { return files[file] })
}

// record keeps the files with problems due, behind the ones that have yet to be checked.
func (s *survey) record(results []language.FileDiagnostics) {
	s.mu.Lock()
	defer s.mu.Unlock()
	due := slices.Clone(s.due)
	for _, result := range results {
		if len(result.Diagnostics) > 0 {
			due = append(due, result.File)
		}
	}
	s.due = paths.Unique(due)
}

// Survey checks the open files, those with known problems, and all that changes since the last survey may affect.
func (c *Call) Survey(ctx context.Context, least language.Level) ([]language.FileDiagnostics, error) {
	if !c.info().Trusted {
		return nil, errUntrusted
	}
	// One survey at a time, or a file could be struck off by a check that began before its latest change.
	if err := c.survey.planning.take(ctx); err != nil {
		return nil, err
	}
	defer c.survey.planning.release()
	files, err := c.dueFiles(ctx)
	if err != nil {
		return nil, err
	}
	// Warnings are always fetched, so that a file with one stays due for a later call that wants them.
	fetched := language.Warning
	if least.Rank() > fetched.Rank() {
		fetched = least
	}
	results, err := c.diagnose(ctx, diagnosis{files: files, least: fetched})
	if err != nil {
		return nil, err
	}

	done := setOf(files)
	for _, result := range results {
		done[result.File] = result.Unchecked != outOfTime
	}
	c.survey.drop(done)
	c.survey.record(results)
	for i := range results {
		results[i].Diagnostics = language.AtLeast(least, results[i].Diagnostics)
	}
	return results, nil
}

func (c *Call) dueFiles(ctx context.Context) ([]paths.Path, error) {
	polled, err := c.poll(ctx)
	if err != nil {
		return nil, err
	}
	changes, serial := c.changes.since(c.survey.serial)
	affected, err := c.affectedBy(ctx, changes)
	if err != nil {
		return nil, err
	}
	files := c.survey.add(affected)
	c.survey.serial = serial

	published, err := c.published(ctx)
	if err != nil {
		return nil, err
	}
	files = slices.Concat(files, keep(polled.tabs, isCode))
	for _, known := range published.Files {
		files = append(files, known.File)
	}
	return c.existing(ctx, paths.Unique(files))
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
