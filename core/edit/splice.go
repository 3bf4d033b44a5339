package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"

	"deskbridge/core/language"
	"deskbridge/core/position"
)

// Why a file cannot take an edit. Each reads on from the file's name.
var (
	ErrOverlap = errors.New("has overlapping edits from the language server")
	ErrLossy   = errors.New("cannot take this edit without damage to its other characters")
)

// Splice applies edits. Only what really differs is replaced, so the line ends and the undecodable bytes inside a
// range survive a formatter that rewrites the whole text. New line ends are of the file's usual kind.
func (f File) Splice(edits []language.TextEdit) (File, error) {
	text := f.Text.String()
	placed, err := place(f.Text, edits)
	if err != nil {
		return File{}, err
	}
	var narrowed []udiff.Edit
	var wanted strings.Builder
	done := 0
	for _, one := range placed {
		narrowed = append(narrowed, narrow(text, one)...)
		wanted.WriteString(WithLF(text[done:one.Start]) + one.New)
		done = one.End
	}
	wanted.WriteString(WithLF(text[done:]))

	content, err := f.spliceBytes(narrowed)
	if err != nil {
		return File{}, err
	}
	spliced, err := f.with(content)
	// Stray bytes, or a CR and an LF, can come together and read as something else.
	if err != nil || WithLF(spliced.Text.String()) != wanted.String() {
		return File{}, ErrLossy
	}
	return spliced, nil
}

// place turns ranges into offsets in the text, in order. Insertions at one place keep their order.
func place(text *position.Text, edits []language.TextEdit) ([]udiff.Edit, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b language.TextEdit) int {
		return cmp.Or(a.Range.Start.Compare(b.Range.Start), a.Range.End.Compare(b.Range.End))
	})
	// A file that is in two projects may get each replacement twice.
	edits = slices.CompactFunc(edits, func(a, b language.TextEdit) bool { return a == b && a.Range.Start != a.Range.End })

	placed := make([]udiff.Edit, len(edits))
	cursor, done := text.Cursor(), 0
	for i, one := range edits {
		placed[i] = udiff.Edit{Start: cursor.Offset(one.Range.Start), End: cursor.Offset(one.Range.End), New: WithLF(one.Text)}
		if placed[i].Start < done || placed[i].End < placed[i].Start {
			return nil, ErrOverlap
		}
		done = placed[i].End
	}
	return placed, nil
}

// narrow gives the parts of an edit that change more than the kind of a line end.
func narrow(text string, whole udiff.Edit) []udiff.Edit {
	parts := characterEdits(WithLF(text[whole.Start:whole.End]), whole.New)
	offset, passed := whole.Start, 0
	inText := func(target int) int {
		for ; passed < target; passed++ {
			if strings.HasPrefix(text[offset:], "\r\n") {
				offset++
			}
			offset++
		}
		return offset
	}
	for i, part := range parts {
		parts[i].Start = inText(part.Start)
		parts[i].End = inText(part.End)
	}
	return parts
}

// spliceBytes copies the bytes between edits, never encoding them again.
func (f File) spliceBytes(edits []udiff.Edit) ([]byte, error) {
	content, rest := slices.Clone(f.Bytes[:f.markSize]), f.Bytes[f.markSize:]
	decoder, room := f.encoding.NewDecoder(), make([]byte, len(f.Text.String()))
	// A decoder stops when its output is full, and says how far it has read.
	take := func(textSize int) []byte {
		_, read, _ := decoder.Transform(room[:textSize], rest, true)
		taken := rest[:read]
		rest = rest[read:]
		return taken
	}
	lineEnd, done := f.lineEnd(), 0
	malformed := f.encoding == unicode.UTF8 && !utf8.Valid(f.Bytes)
	for _, one := range edits {
		inserted, err := f.encode(strings.ReplaceAll(one.New, "\n", lineEnd), malformed)
		if err != nil {
			return nil, err
		}
		content = append(append(content, take(one.Start-done)...), inserted...)
		take(one.End - one.Start)
		done = one.End
	}
	return append(content, rest...), nil
}

func (f File) encode(text string, malformed bool) ([]byte, error) {
	const advice = "Ask the person to set files.encoding for it"
	switch {
	case strings.ContainsRune(text, utf8.RuneError):
		return nil, errors.New("would get U+FFFD in place of bytes that the editor could not decode. " + advice)
	case malformed && utf8.RuneCountInString(text) < len(text):
		return nil, errors.New("is not valid UTF-8, so only ASCII can be added to it. " + advice)
	}
	encoded, err := f.encoding.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("is in the encoding %v, which lacks a character of the new text", f.encoding)
	}
	return encoded, nil
}
