package position

import (
	"strings"
	"unicode/utf8"
)

// excerptBytes keeps a minified line from filling an answer.
const excerptBytes = 160

// Excerpt is the line at p without its indent or, if that is long, the part of it around p.
func (t *Text) Excerpt(p Position) string {
	line := t.Line(p.Line)
	if trimmed := strings.TrimSpace(line); len(trimmed) <= excerptBytes {
		return trimmed
	}
	before := len(t.Slice(Range{Start: Position{Line: p.Line}, End: p}))
	start := max(0, min(before-excerptBytes/3, len(line)-excerptBytes))
	end := start + excerptBytes
	for range utf8.UTFMax - 1 {
		if start > 0 && !utf8.RuneStart(line[start]) {
			start--
		}
		if end < len(line) && !utf8.RuneStart(line[end]) {
			end++
		}
	}
	excerpt := strings.TrimSpace(line[start:end])
	if strings.TrimSpace(line[:start]) != "" {
		excerpt = "…" + excerpt
	}
	if end < len(line) {
		excerpt += "…"
	}
	return excerpt
}
