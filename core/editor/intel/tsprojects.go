package intel

import (
	"context"
	"errors"
	"time"

	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// semanticMemory is how long leaveSyntaxMode is trusted to last, since the server may restart.
const semanticMemory = 10 * time.Second

// projectRequest is a request about a file in a project, which is zero if tsserver's own choice will do.
type projectRequest func(project paths.Path, justLoaded bool) error

// inProject runs a request about a file, and gets tsserver to load the file's project if need be.
func (t *typeScript) inProject(ctx context.Context, c *Call, file paths.Path, request projectRequest) error {
	roots, err := c.projectRoots(ctx, ".json")
	if err != nil {
		return err
	}
	root := roots.above(file)
	if len(roots) > 1 {
		return t.inOneOfSeveral(ctx, c, file, root, roots[root], request)
	}
	if _, known := t.loaded.Load(root); known {
		if err := request(paths.Path{}, false); !errors.Is(err, errNoProject) {
			return err
		}
	}
	if err = t.load(ctx, c, file, func() error { return request(paths.Path{}, true) }); err == nil {
		t.loaded.Store(root, file)
	}
	return err
}

// inOneOfSeveral holds one file of the project open. tsserver unloads a project with none, and would then check a
// closed file under the options of whichever other project imports it.
func (t *typeScript) inOneOfSeveral(ctx context.Context, c *Call, file, root, project paths.Path, request projectRequest) error {
	if anchor, known := t.loaded.Load(root); known {
		if _, err := c.hold(ctx, anchor.(paths.Path)); err != nil {
			return err
		}
		if err := request(project, false); !errors.Is(err, errNoProject) {
			return err
		}
	}
	if _, err := c.hold(ctx, file); err != nil {
		return err
	}
	err := request(project, true)
	if errors.Is(err, errNoProject) {
		// The nearest tsconfig.json leaves the file out. For an open file, tsserver's own choice is right.
		err = request(paths.Path{}, true)
	} else if err == nil && !root.IsZero() {
		t.loaded.LoadOrStore(root, file)
	}
	if err == nil {
		t.started.Store(true)
	}
	return err
}

// load avoids keeping the file open, since each later write to it would then have to wait for the editor.
func (t *typeScript) load(ctx context.Context, c *Call, file paths.Path, request func() error) error {
	if !t.started.Load() {
		// Any request starts the server, which a nudge needs to be running.
		if err := c.tsProbe(ctx, file, paths.Path{}); errors.Is(err, errAbsent) {
			return err
		}
	}
	if err := c.nudge(ctx, file); err != nil {
		return err
	}
	err := request()
	if errors.Is(err, errNoProject) {
		// A file that no tsconfig covers has a project only while it is open.
		if _, err := c.hold(ctx, file); err != nil {
			return err
		}
		err = request()
	}
	if err == nil {
		t.started.Store(true)
	}
	return err
}

// leaveSyntaxMode is for a file with no tsconfig above it. The editor keeps to its single-file server until some
// configured project has loaded or a tab has been checked, so an empty project is loaded for it.
func (t *typeScript) leaveSyntaxMode(ctx context.Context, c *Call, file paths.Path) error {
	roots, err := c.projectRoots(ctx, ".json")
	if err != nil || !roots.above(file).IsZero() || time.Now().UnixNano() < t.semanticUntil.Load() {
		return err
	}
	scratch, err := protocol.WriteScratch.Call(ctx, c.conn, protocol.ScratchFiles{Files: map[string]string{
		"tsconfig.json": `{"compilerOptions": {"noLib": true, "types": []}, "files": ["empty.ts"]}`, "empty.ts": "export {};\n",
	}})
	if err != nil {
		c.note("with no tsconfig.json or jsconfig.json, TypeScript may look no further than one file")
		return nil //nolint:nilerr // the note says what is lost
	}
	empty := scratch.Join("empty.ts")
	return t.load(ctx, c, empty, func() error {
		err := c.tsProbe(ctx, empty, paths.Path{})
		if err == nil {
			t.semanticUntil.Store(time.Now().Add(semanticMemory).UnixNano())
		}
		return err
	})
}
