package intel

import (
	"context"
	"slices"
	"sync"

	"deskbridge/core/language"
	"deskbridge/core/paths"
)

// survey remembers between calls which files a call with no paths must check.
type survey struct {
	planning turn
	serial   int

	mu sync.Mutex
	// due are the files that a change may have broken, or that had problems when last checked.
	due []paths.Path
	// latest is what the last survey checked. It is guarded by planning.
	latest []paths.Path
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
	if len(files) == 0 {
		if files, err = c.withNothingDue(ctx); err != nil {
			return nil, err
		}
	}
	c.survey.latest = files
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
		done[result.File] = result.Unchecked != outOfTime && result.Unchecked != notReloaded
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

// smallWorkspace is how many files are worth checking unasked.
const smallWorkspace = 200

// withNothingDue repeats the latest survey. The first one takes in a small workspace whole, as far as that is quick.
func (c *Call) withNothingDue(ctx context.Context) ([]paths.Path, error) {
	if c.survey.latest != nil {
		return c.existing(ctx, slices.Clone(c.survey.latest))
	}
	sources, err := c.SourceFiles(ctx)
	if len(sources) > smallWorkspace {
		return nil, err
	}
	return keep(sources, func(file paths.Path) bool { return c.serverFor(file) != c.dialects[len(c.dialects)-1] }), err
}
