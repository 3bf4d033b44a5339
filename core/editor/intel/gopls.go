package intel

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// gopls has a command that answers once it has published the whole workspace's diagnostics.
type gopls struct {
	running atomic.Bool
	// sources are the workspace's files as of the latest catchUp, or nil before the first.
	sources []paths.Path
}

func (*gopls) serves(file paths.Path) bool { return file.Ext() == ".go" }

func (g *gopls) minds(file paths.Path) bool { return g.serves(file) || isModuleFile(file) }

func isModuleFile(file paths.Path) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work"}, file.Name())
}

func (g *gopls) ready() []string {
	if g.running.Load() {
		return []string{"Go"}
	}
	return nil
}

func (g *gopls) catchUp(ctx context.Context, c *Call, changes []change) error {
	sources, others := splitChanges(g, changes)
	if err := errors.Join(c.nudge(ctx, sources...), c.awaitWatcher(ctx, others, lspGathering)); err != nil {
		return err
	}
	return g.followDirectories(ctx, c, keep(changes, func(changed change) bool { return changed.Directory }))
}

// followDirectories makes up for the editor, which reports a directory that comes or goes but not the files in it.
func (g *gopls) followDirectories(ctx context.Context, c *Call, directories []change) error {
	now, err := c.SourceFiles(ctx)
	if err != nil {
		return err
	}
	covered := func(file paths.Path) bool {
		return g.serves(file) && slices.ContainsFunc(directories, func(changed change) bool { return changed.covers(file) })
	}
	lost := slices.ContainsFunc(g.sources, covered) ||
		g.sources == nil && slices.ContainsFunc(directories, func(changed change) bool { return changed.Kind == protocol.Deleted })
	if gained := keep(now, covered); !lost && len(gained) <= maxNudges {
		err = c.nudge(ctx, gained...)
	} else {
		err = g.reload(ctx, c, keep(now, g.serves))
	}
	if err == nil {
		g.sources = now
	}
	return err
}

// reload has gopls read its modules afresh. The command is named for its usual purpose.
func (g *gopls) reload(ctx context.Context, c *Call, sources []paths.Path) error {
	anchors, err := g.anchors(ctx, c, sources)
	for _, anchor := range anchors {
		// It fails where there is nothing to reload: gopls is not running, or has not loaded that module.
		_ = c.execute(ctx, nil, "gopls.regenerate_cgo", map[string]string{"URI": anchor.On(paths.Local).URI()})
	}
	return cmp.Or(err, ctx.Err())
}

func (g *gopls) ask(ctx context.Context, c *Call, file paths.Path, query func() (bool, error)) error {
	roots, err := c.projectRoots(ctx, ".mod")
	if err != nil {
		return err
	}
	// gopls loads a module below the folder only while one of its files is open.
	if !slices.Contains(c.info().Folders, roots.above(file)) {
		if _, err := c.hold(ctx, file); err != nil {
			return err
		}
	}
	// gopls holds a request back until it has loaded the workspace, so only its absence gives a false empty answer.
	if g.running.Load() {
		if found, err := query(); found || err != nil {
			return err
		}
	}
	if err := g.command(ctx, c, file, "gopls.views"); err != nil {
		return err
	}
	_, err = query()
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

func (*gopls) anchors(ctx context.Context, c *Call, sources []paths.Path) ([]paths.Path, error) {
	return c.onePerProject(ctx, sources, ".mod", func(file paths.Path) int {
		if c.isIgnoredByGo(file) {
			return 0
		}
		return 1
	})
}

// dependents needs only one file of each module that changed, since diagnose covers whole modules.
func (g *gopls) dependents(ctx context.Context, c *Call, changes []change) ([]paths.Path, error) {
	sources, err := c.SourceFiles(ctx)
	if err != nil {
		return nil, err
	}
	roots, err := c.projectRoots(ctx, ".mod")
	if err != nil {
		return nil, err
	}
	uncovered := map[paths.Path]bool{}
	for _, changed := range changes {
		uncovered[roots.above(changed.File)] = true
	}
	for _, changed := range changes {
		if g.serves(changed.File) && changed.Kind != protocol.Deleted {
			delete(uncovered, roots.above(changed.File))
		}
	}
	if len(uncovered) == 0 {
		return nil, nil
	}
	return g.anchors(ctx, c, keep(sources, func(file paths.Path) bool { return g.serves(file) && uncovered[roots.above(file)] }))
}
