package code

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskbridge/core/language"
)

const (
	maxTreeRows = 150
	// branchWidth is how many children are shown below the first level, which has pages instead.
	branchWidth = 20
	treeWidth   = 60
	// walkTime is when a walk over many symbols or files stops going further, well within the call's deadline.
	walkTime = 20 * time.Second
)

// node is a row in a picture of a graph, which may have cycles.
type node struct {
	// key is the same for all the rows of one thing. It is zero for a mere remark.
	key language.Point
	row string
	// expand is nil for a leaf.
	expand   func(context.Context) ([]*node, error)
	children []*node
	// postponed says that a limit other than the depth kept the node from being expanded.
	postponed bool
}

// tree is a graph as far as it has been explored. Each thing is expanded once, as near the root as it appears.
type tree struct {
	expanded map[language.Point]*node
}

// drawTree takes a root that has its children, and shows one page of them to a depth.
func drawTree(ctx context.Context, root *node, depth, offset int) (string, error) {
	t := tree{map[language.Point]*node{root.key: root}}
	var more string
	root.children, more = page(root.children, offset, treeWidth)
	cut, err := t.grow(ctx, root.children, depth-1)
	if cut {
		more += "\n[Cut: ask about a row marked … to go on from there.]"
	}
	return strings.Join(t.draw([]string{root.row}, root, 1), "\n") + more, err
}

func (t tree) grow(ctx context.Context, level []*node, depth int) (cut bool, err error) {
	rows, until := len(level), time.Now().Add(walkTime)
	for ; depth > 0; depth-- {
		var next []*node
		for batch := range slices.Chunk(t.claim(level), concurrentQueries) {
			if rows >= maxTreeRows || time.Now().After(until) {
				for _, skipped := range batch {
					skipped.postponed, cut = true, true
				}
				continue
			}
			families, err := mapConcurrently(ctx, batch, func(ctx context.Context, n *node) ([]*node, error) { return n.expand(ctx) })
			if err != nil {
				return false, err
			}
			for i, children := range families {
				if len(children) > branchWidth {
					remark := &node{row: fmt.Sprintf("and %d more", len(children)-branchWidth)}
					children, batch[i].postponed, cut = append(children[:branchWidth], remark), true, true
				}
				batch[i].children, next, rows = children, append(next, children...), rows+len(children)
			}
		}
		level = next
	}
	return cut, nil
}

// claim picks the nodes that are the first of their kind.
func (t tree) claim(level []*node) (first []*node) {
	for _, n := range level {
		if n.expand != nil && t.expanded[n.key] == nil {
			t.expanded[n.key], first = n, append(first, n)
		}
	}
	return first
}

func (t tree) draw(rows []string, parent *node, level int) []string {
	for _, n := range parent.children {
		row := strings.Repeat(" ", level) + n.row
		switch twin := t.expanded[n.key]; {
		case n.postponed:
			row += " …"
		case twin == nil || twin == n:
		case t.reaches(n.key, parent.key, map[language.Point]bool{}):
			row += " (cycle)"
		case len(twin.children) > 0:
			row += " (expanded elsewhere)"
		}
		rows = t.draw(append(rows, row), n, level+1)
	}
	return rows
}

func (t tree) reaches(from, to language.Point, visited map[language.Point]bool) bool {
	if from == to {
		return true
	}
	if visited[from] || t.expanded[from] == nil {
		return false
	}
	visited[from] = true
	return slices.ContainsFunc(t.expanded[from].children, func(child *node) bool { return t.reaches(child.key, to, visited) })
}
