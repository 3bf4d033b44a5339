package intel

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deskbridge/core/paths"
)

const maxProjects = 20

// projectRoots maps each directory that holds one kind of project file to that file.
type projectRoots map[paths.Path]paths.Path

func (c *Call) projectRoots(ctx context.Context, projectExtension string) (projectRoots, error) {
	listed, err := c.listing(ctx)
	roots := projectRoots{}
	for _, file := range listed.projectFiles {
		if file.Ext() == projectExtension {
			roots[file.Dir()] = file // tsconfig.json comes after jsconfig.json, and wins
		}
	}
	return roots, err
}

// above is the nearest root above a file, or the zero path.
func (r projectRoots) above(file paths.Path) paths.Path {
	for dir := file.Dir(); dir != file; file, dir = dir, dir.Dir() {
		if _, ok := r[dir]; ok {
			return dir
		}
	}
	return paths.Path{}
}

// onePerProject picks the file with the best score from each project, and from the files in none.
func (c *Call) onePerProject(ctx context.Context, files []paths.Path, projectExtension string, score func(paths.Path) int) ([]paths.Path, error) {
	roots, err := c.projectRoots(ctx, projectExtension)
	type pick struct {
		file  paths.Path
		score int
	}
	best, rootOf := map[paths.Path]pick{}, map[paths.Path]paths.Path{}
	for _, file := range files {
		dir := file.Dir()
		root, seen := rootOf[dir]
		if !seen {
			root = roots.above(file)
			rootOf[dir] = root
		}
		candidate := pick{file, score(file)}
		if known, ok := best[root]; !ok || candidate.score > known.score {
			best[root] = candidate
		}
	}
	var picked []paths.Path
	for _, root := range slices.SortedFunc(maps.Keys(best), paths.Path.Compare) {
		picked = append(picked, best[root].file)
	}
	if len(picked) > maxProjects {
		c.note(fmt.Sprintf("only %d of the workspace's %d projects were loaded for this: pass a path to be sure", maxProjects, len(picked)))
		picked = picked[:maxProjects]
	}
	return picked, err
}

// stepsTo are the names on the way from a file's workspace folder down to it.
func (c *Call) stepsTo(file paths.Path) []string {
	spelled, folder, _ := c.info().Hold(file)
	relative, _ := spelled.Within(folder)
	return strings.Split(relative, "/")
}
