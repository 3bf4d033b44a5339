package code

import (
	"fmt"
	"strings"

	"deskbridge/core/edit"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const (
	previewBytes = 8000
	// resultBytes is the longest diff that an applied edit shows.
	resultBytes     = 1500
	maxChangedFiles = 20
	maxChangedSpans = 8
)

// summarizeChanges gives the changed lines of each file, as they are numbered now.
func summarizeChanges(w *workspace.Workspace, changes []workspace.Change, showResult bool) string {
	if showResult {
		if diff, whole := diffChanges(w, changes, resultBytes); whole == len(changes) {
			return diff
		}
	}
	var rows []string
	for _, change := range changes[:min(len(changes), maxChangedFiles)] {
		var spans []string
		for _, hunk := range edit.Compare(change.Before, change.After).Hunks {
			last := hunk.NewLine + max(hunk.Added, 1) - 1
			spans = append(spans, lineSpan(position.Range{Start: position.Position{Line: hunk.NewLine}, End: position.Position{Line: last}}))
		}
		if change.Created {
			rows = append(rows, changeHeading(w, change))
		} else {
			rows = append(rows, w.Name(change.File)+":"+text.List(spans, maxChangedSpans))
		}
	}
	if len(rows) < len(changes) {
		rows = append(rows, "and "+text.Count(len(changes)-len(rows), "more file"))
	}
	return strings.Join(rows, "\n")
}

func changeHeading(w *workspace.Workspace, change workspace.Change) string {
	if change.Created {
		return w.Name(change.File) + " (new)"
	}
	return w.Name(change.File)
}

// previewChanges is a diff that says what it leaves out.
func previewChanges(w *workspace.Workspace, changes []workspace.Change, budget int) string {
	diff, whole := diffChanges(w, changes, budget)
	if whole == len(changes) {
		return diff
	}
	added, removed := 0, 0
	for _, change := range changes {
		for _, hunk := range edit.Compare(change.Before, change.After).Hunks {
			added, removed = added+hunk.Added, removed+hunk.Removed
		}
	}
	return fmt.Sprintf("%s\n[Cut: the whole edit is +%d -%d lines in %s. Not shown in full:]\n%s",
		diff, added, removed, text.Count(len(changes), "file"), summarizeChanges(w, changes[whole:], false))
}

// diffChanges stops at the budget, and says how many files it has shown whole.
func diffChanges(w *workspace.Workspace, changes []workspace.Change, budget int) (diff string, whole int) {
	var rows []string
	for i, change := range changes {
		hunks, err := edit.Compare(change.Before, change.After).Unified()
		if err != nil {
			return strings.Join(rows, "\n"), i
		}
		for line := range strings.Lines(changeHeading(w, change) + "\n" + hunks) {
			row := text.Elide(strings.TrimSuffix(line, "\n"), maxLineLength)
			if budget -= len(row) + 1; budget < 0 {
				return strings.Join(rows, "\n"), i
			}
			rows = append(rows, row)
		}
	}
	return strings.Join(rows, "\n"), len(changes)
}
