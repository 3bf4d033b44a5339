package intel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// gopls has a command that answers once it has published the whole workspace's diagnostics.
type gopls struct{ running atomic.Bool }

func (*gopls) serves(file paths.Path) bool { return file.Ext() == ".go" }

func (g *gopls) minds(file paths.Path) bool {
	return g.serves(file) || slices.Contains([]string{"go.mod", "go.sum", "go.work"}, file.Name())
}

func (g *gopls) catchUp(ctx context.Context, c *Call, changes []change) error {
	sources, others := splitChanges(g, changes)
	return errors.Join(c.nudge(ctx, sources...), c.awaitWatcher(ctx, others, lspGathering))
}

func (g *gopls) ask(ctx context.Context, c *Call, file paths.Path, query func() (bool, error)) error {
	// gopls holds a request back until it has loaded the workspace, so only its absence gives a false empty answer.
	if g.running.Load() {
		if found, err := query(); found || err != nil {
			return err
		}
	}
	if err := g.command(ctx, c, file, "gopls.views"); err != nil {
		return err
	}
	_, err := query()
	return err
}

// command starts gopls if need be, by opening one of its files.
func (g *gopls) command(ctx context.Context, c *Call, file paths.Path, name string, args ...any) error {
	opened := false
	ran, err := eventually(ctx, startPatience, func() (bool, error) {
		err := c.execute(ctx, nil, name, args...)
		if !errors.Is(err, errAbsent) {
			return true, err
		}
		if err = nil; !opened {
			opened = true
			_, err = c.hold(ctx, file)
		}
		return false, err
	})
	g.running.Store(ran)
	if !ran && err == nil {
		return errAbsent
	}
	return err
}

// anchors are one file of each module, since gopls loads a module below the folder only while a file of it is open.
func (*gopls) anchors(ctx context.Context, c *Call, sources []paths.Path) ([]paths.Path, error) {
	return c.onePerProject(ctx, sources, ".mod", func(paths.Path) int { return 0 })
}

// dependents needs only one file that is still there, since diagnose covers the workspace.
func (g *gopls) dependents(ctx context.Context, c *Call, changes []change) ([]paths.Path, error) {
	if slices.ContainsFunc(changes, func(changed change) bool { return g.serves(changed.File) && changed.Kind != protocol.Deleted }) {
		return nil, nil
	}
	sources, err := c.SourceFiles(ctx)
	if i := slices.IndexFunc(sources, g.serves); i >= 0 {
		return sources[i : i+1], nil
	}
	return nil, err
}

func (g *gopls) diagnose(ctx context.Context, c *Call, request diagnosis) ([]language.FileDiagnostics, error) {
	uris := make([]string, len(request.files))
	for i, file := range request.files {
		uris[i] = file.On(paths.Local).URI() // as the server's own machine sees it
	}
	// The command's reply can overtake the diagnostics that it caused, so a round that publishes nothing ends this.
	var published protocol.Published
	reports := -1
	settled, err := eventually(ctx, reportPatience+checkingBudget, func() (bool, error) {
		err := g.command(ctx, c, request.files[0], "gopls.diagnose_files", map[string]any{"Files": uris})
		if err == nil {
			published, err = c.published(ctx)
		}
		quiet := published.Reports == reports
		reports = published.Reports
		return quiet, err
	})
	if err != nil {
		return nil, err
	}

	unchecked := ""
	if !settled {
		unchecked = "gopls is still publishing"
	}
	var results []language.FileDiagnostics
	clean := setOf(request.files)
	for _, known := range published.Files {
		if g.serves(known.File) {
			delete(clean, known.File)
			results = append(results, language.FileDiagnostics{File: known.File, Diagnostics: known.Diagnostics, Unchecked: unchecked})
		}
	}
	for file := range clean {
		results = append(results, language.FileDiagnostics{File: file, Unchecked: unchecked})
	}
	return results, nil
}
