package code

import (
	"strings"
	"unicode/utf8"

	"deskbridge/core/position"
)

// A list may take a third of the bytes that a protocol message would spend on the same places.
const (
	compression = 3
	// locationBytes is a location in JSON, less its file's name and with a short way to the workspace.
	locationBytes = 100
	// symbolBytes is what the keys of a name and a kind add.
	symbolBytes = 20
)

// wholeLine is the width at which only unusual lines are cut.
const wholeLine = 160

// fit renders a list with as much source in each row as the budget allows. A width of 0 means none.
func fit(budget int, render func(width int) string) string {
	for _, width := range []int{wholeLine, 64, 44, 34, 26} {
		if answer := render(width); len(answer) <= budget {
			return answer
		}
	}
	return render(0)
}

// clip is about width bytes of the line at a place, from its start if that leaves room for the name.
func clip(source *position.Text, at position.Position, width int) string {
	whole := source.Line(at.Line)
	line := strings.TrimLeft(whole, " \t")
	offset := source.Offset(at) - source.Offset(position.Position{Line: at.Line}) - (len(whole) - len(line))
	if line = strings.TrimRight(line, " \t"); len(line) <= width {
		return line
	}
	start := 0
	if offset > width*2/3 {
		start = min(offset-width/3, len(line)-width)
	}
	// Half a word is noise.
	for start > 0 && start < min(offset, len(line)) && (!utf8.RuneStart(line[start]) || position.EndsInWord(line[:start]) && position.StartsWithWord(line[start:])) {
		start++
	}
	end := min(start+width, len(line))
	for end < len(line) && !utf8.RuneStart(line[end]) {
		end++
	}
	clipped := strings.TrimSpace(line[start:end])
	if start > 0 {
		clipped = "…" + clipped
	}
	if end < len(line) {
		clipped += "…"
	}
	return clipped
}
