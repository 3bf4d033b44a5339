package intel

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskbridge/core/paths"
)

// reachMemory is well below the three minutes for which the editor keeps a document that we hold.
const reachMemory = time.Minute

// reach remembers that every TypeScript project has been loaded, since tsserver looks for uses in those alone.
type reach struct {
	loading turn
	listed  listing
	until   time.Time

	coverage coverage
}

// severalProjects gives the dialect if file is TypeScript's, and other projects might use what it declares.
func (c *Call) severalProjects(ctx context.Context, file paths.Path) (*typeScript, int, error) {
	t, isTypeScript := c.serverFor(file).dialect.(*typeScript)
	if !isTypeScript || !c.info().Trusted {
		return nil, 0, nil
	}
	roots, err := c.projectRoots(ctx, ".json")
	if len(roots) < 2 {
		return nil, len(roots), err
	}
	return t, len(roots), err
}

// reachUsers makes a search for the uses of something in file cover the whole workspace.
func (c *Call) reachUsers(ctx context.Context, file paths.Path) error {
	t, projects, err := c.severalProjects(ctx, file)
	if t == nil {
		return err
	}
	listed, err := c.listing(ctx)
	if err != nil {
		return err
	}
	if err := t.reach.loading.take(ctx); err != nil {
		return err
	}
	defer t.reach.loading.release()
	known := t.reach.listed
	if time.Now().Before(t.reach.until) && len(listed.sources) == len(known.sources) && slices.Equal(listed.projectFiles, known.projectFiles) {
		if projects > maxProjects {
			c.note(fmt.Sprintf("only %d of the workspace's %d projects were searched", maxProjects, projects))
		}
		return nil
	}
	until := time.Now().Add(reachMemory)
	if err := c.loadProjects(ctx, c.serverFor(file), keep(listed.sources, t.serves)); err != nil {
		return err
	}
	t.reach.listed, t.reach.until = listed, until
	return nil
}
