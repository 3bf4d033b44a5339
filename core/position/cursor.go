package position

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Cursor finds the offsets of many positions. Taken in order, those on one long line cost one pass over it.
type Cursor struct {
	text   *Text
	at     Position
	offset int
}

// Cursor starts at the first position.
func (t *Text) Cursor() *Cursor { return &Cursor{text: t, offset: t.starts[0]} }

// Offset is the same as the text's Offset.
func (c *Cursor) Offset(p Position) int {
	if p.Line != c.at.Line || p.Character < c.at.Character {
		c.at = Position{Line: p.Line}
		c.offset = c.text.Offset(c.at)
	}
	for c.at.Character < p.Character {
		r, size := utf8.DecodeRuneInString(c.text.content[c.offset:])
		if size == 0 || r == '\n' || r == '\r' {
			break
		}
		c.at.Character += utf16.RuneLen(r)
		c.offset += size
	}
	return c.offset
}
