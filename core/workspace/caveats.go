package workspace

import (
	"strings"

	"deskbridge/core/text"
)

// Caveats are the lines that end an answer when it may not reflect the disk. Each starts with a line end.
func (w *Workspace) Caveats() string {
	var lines strings.Builder
	for _, caveat := range w.Language.Caveats() {
		var names []string
		for _, file := range caveat.Files {
			if _, _, held := w.Hold(file); held && !w.secrets.Covers(file) {
				names = append(names, w.Name(file))
			}
		}
		switch {
		case len(caveat.Files) == 0:
			lines.WriteString("\nNote: " + caveat.Text)
		case len(names) > 0:
			lines.WriteString("\nNote: " + caveat.Text + ": " + text.List(names, 8))
		}
	}
	return lines.String()
}
