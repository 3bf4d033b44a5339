package edit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"deskbridge/core/language"
	"deskbridge/core/position"
)

// OnLines keeps what a formatter's edits do to the lines from first to last. It reports false if that would leave
// out other changes and touch more than white space, as when half of a moved line is in the range.
func OnLines(source *position.Text, edits []language.TextEdit, first, last int) ([]language.TextEdit, bool) {
	placed, err := place(source, edits)
	if err != nil {
		return nil, false
	}
	formatted, err := udiff.Apply(source.String(), placed)
	if err != nil {
		return nil, false
	}
	before := position.NewText(WithLF(source.String()))
	start, end := before.Offset(position.Position{Line: first}), before.Offset(position.Position{Line: last + 1})
	all := characterEdits(before.String(), WithLF(formatted))
	kept := slices.DeleteFunc(slices.Clone(all), func(one udiff.Edit) bool {
		return one.Start < start || one.End > end || one.Start == end && last+1 < before.LineCount()
	})
	result, err := udiff.Apply(before.String(), kept)
	if err != nil || len(kept) < len(all) && withoutSpace(result) != withoutSpace(before.String()) {
		return nil, false
	}
	whole := position.Range{Start: before.At(start), End: before.At(end)}
	return []language.TextEdit{{Range: whole, Text: result[start : len(result)-len(before.String())+end]}}, true
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
