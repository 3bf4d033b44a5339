package edit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// lineEdits compares by lines. The library gives up after about 100 differences and leaves the middle as one edit,
// so each edit is compared again until it gets no smaller.
func lineEdits(before, after string) []udiff.Edit {
	var edits []udiff.Edit
	for _, found := range udiff.Lines(before, after) {
		if found.End-found.Start == len(before) && len(found.New) == len(after) {
			return []udiff.Edit{found}
		}
		edits = append(edits, shifted(lineEdits(before[found.Start:found.End], found.New), found.Start)...)
	}
	return edits
}

// characterEdits compares line with line where it can, so that each keeps its end.
func characterEdits(before, after string) []udiff.Edit {
	var edits []udiff.Edit
	for _, hunk := range lineEdits(before, after) {
		removed := before[hunk.Start:hunk.End]
		olds, news := strings.SplitAfter(removed, "\n"), strings.SplitAfter(hunk.New, "\n")
		if len(olds) != len(news) {
			olds, news = []string{removed}, []string{hunk.New}
		}
		for i, old := range olds {
			body, ends := strings.CutSuffix(old, "\n")
			replacement, stillEnds := strings.CutSuffix(news[i], "\n")
			if !ends || !stillEnds {
				body, replacement = old, news[i]
			}
			edits = append(edits, shifted(udiff.Strings(body, replacement), hunk.Start)...)
			hunk.Start += len(old)
		}
	}
	return edits
}

func shifted(edits []udiff.Edit, by int) []udiff.Edit {
	for i := range edits {
		edits[i].Start += by
		edits[i].End += by
	}
	return edits
}

// Diff is how a file's text has changed, line ends aside.
type Diff struct {
	Hunks []Hunk

	before string
	edits  []udiff.Edit
}

// Hunk is a run of changed lines. Lines count from 0.
type Hunk struct {
	OldLine, Removed int
	NewLine, Added   int
}

// Compare finds the lines that differ.
func Compare(before, after File) Diff {
	diff := Diff{before: WithLF(before.Text.String())}
	diff.edits = lineEdits(diff.before, WithLF(after.Text.String()))
	countLines := func(text string) int { return len(slices.Collect(strings.Lines(text))) }
	line, done, growth := 0, 0, 0
	for _, one := range diff.edits {
		line += countLines(diff.before[done:one.Start])
		hunk := Hunk{OldLine: line, Removed: countLines(diff.before[one.Start:one.End]), NewLine: line + growth, Added: countLines(one.New)}
		line, done, growth = line+hunk.Removed, one.End, growth+hunk.Added-hunk.Removed
		if last := len(diff.Hunks) - 1; last >= 0 && diff.Hunks[last].OldLine+diff.Hunks[last].Removed == hunk.OldLine {
			diff.Hunks[last].Removed += hunk.Removed
			diff.Hunks[last].Added += hunk.Added
		} else {
			diff.Hunks = append(diff.Hunks, hunk)
		}
	}
	return diff
}

// LineAfter is where a line has gone. For a changed line, that is a guess within its hunk.
func (d Diff) LineAfter(line int) int {
	for _, hunk := range slices.Backward(d.Hunks) {
		switch into := line - hunk.OldLine; {
		case into >= hunk.Removed:
			return hunk.NewLine + hunk.Added + into - hunk.Removed
		case into >= 0:
			return hunk.NewLine + min(into, max(hunk.Added-1, 0))
		}
	}
	return line
}

// Unified gives the hunks of a unified diff, with one line of context and no file names.
func (d Diff) Unified() (string, error) {
	unified, err := udiff.ToUnified("", "", d.before, d.edits, 1)
	return strings.TrimPrefix(unified, "--- \n+++ \n"), err
}
