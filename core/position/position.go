// Package position is the one place that converts between an editor's positions, an agent's and byte offsets.
//
// Editors count lines and UTF-16 units from 0. Agents count lines and characters (code points) from 1.
package position

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Position is a place in an editor's terms.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Compare orders positions as they appear in a file.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Character, other.Character))
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Contains reports whether p is inside the range or at either end.
func (r Range) Contains(p Position) bool { return r.Start.Compare(p) <= 0 && p.Compare(r.End) <= 0 }

// Text is a document with an index of its lines. LF, CRLF and CR each end a line.
type Text struct {
	content string
	starts  []int
}

// NewText indexes content. A byte order mark comes before the first position, as in an editor.
func NewText(content string) *Text {
	starts := []int{len(content) - len(strings.TrimPrefix(content, "\uFEFF"))}
	for i := starts[0]; i < len(content); i++ {
		if content[i] == '\n' || content[i] == '\r' && !strings.HasPrefix(content[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return &Text{content: content, starts: starts}
}

// String is the content as it was given.
func (t *Text) String() string { return t.content }

// LineCount counts the lines, including the empty one after a final line end.
func (t *Text) LineCount() int { return len(t.starts) }

// Line is the line with this index, without its line end. It is empty outside the text.
func (t *Text) Line(index int) string {
	if index < 0 || index >= len(t.starts) {
		return ""
	}
	end := len(t.content)
	if index+1 < len(t.starts) {
		end = t.starts[index+1]
	}
	return strings.TrimRight(t.content[t.starts[index]:end], "\r\n")
}

// Offset is the byte offset of p. As in an editor, a position past the end of its line or of the text means that end.
func (t *Text) Offset(p Position) int {
	if p.Line >= len(t.starts) {
		return len(t.content)
	}
	if p.Line < 0 {
		return t.starts[0]
	}
	line, units := t.Line(p.Line), 0
	for offset, r := range line {
		if units >= p.Character {
			return t.starts[p.Line] + offset
		}
		units += utf16.RuneLen(r)
	}
	return t.starts[p.Line] + len(line)
}

// At is the position of a byte offset.
func (t *Text) At(offset int) Position {
	offset = min(max(offset, t.starts[0]), len(t.content))
	index, exact := slices.BinarySearch(t.starts, offset)
	if !exact {
		index--
	}
	return Position{Line: index, Character: Units(t.content[t.starts[index]:offset])}
}

// Slice is the text of a range.
func (t *Text) Slice(r Range) string {
	start := t.Offset(r.Start)
	return t.content[start:max(start, t.Offset(r.End))]
}

// Column is the column of p in an agent's terms.
func (t *Text) Column(p Position) int {
	return utf8.RuneCountInString(t.Slice(Range{Start: Position{Line: p.Line}, End: p})) + 1
}

// Locate is the position of a line and column in an agent's terms.
func (t *Text) Locate(line, column int) (Position, error) {
	if line < 1 || line > len(t.starts) {
		return Position{}, fmt.Errorf("there is no line %d: the file has %d", line, len(t.starts))
	}
	characters := []rune(t.Line(line - 1))
	if column < 1 || column > len(characters)+1 {
		return Position{}, fmt.Errorf("there is no column %d: line %d has %d characters", column, line, len(characters))
	}
	return Position{Line: line - 1, Character: Units(string(characters[:column-1]))}, nil
}

// Units is the length of text in UTF-16 units.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
