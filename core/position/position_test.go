package position_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/position"
)

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// checkText compares every place in content with a plain count of bytes, units and characters.
func checkText(t rapid.TB, content string) {
	text, body := position.NewText(content), strings.TrimPrefix(content, "\uFEFF")
	lines, ends, start := lineEnd.Split(body, -1), append(lineEnd.FindAllString(body, -1), ""), len(content)-len(body)
	if text.LineCount() != len(lines) {
		t.Fatalf("%d lines, want %d", text.LineCount(), len(lines))
	}
	for index, line := range lines {
		for offset := range line + "$" {
			before := []rune(line[:offset])
			want := position.Position{Line: index, Character: len(utf16.Encode(before))}
			located, err := text.Locate(index+1, len(before)+1)
			if text.At(start+offset) != want || text.Offset(want) != start+offset || text.Column(want) != len(before)+1 || located != want || err != nil {
				t.Fatalf("byte %d should be %v: at %v, offset %d, located %v, %v", start+offset, want, text.At(start+offset), text.Offset(want), located, err)
			}
			if excerpt := text.Excerpt(want); len(excerpt) > 180 || utf8.ValidString(line) && !utf8.ValidString(excerpt) {
				t.Fatalf("the excerpt at %v is %q", want, excerpt)
			}
		}
		if past := text.Offset(position.Position{Line: index, Character: 1 << 30}); text.Line(index) != line || past != start+len(line) {
			t.Fatalf("line %d is %q and ends at %d", index, text.Line(index), past)
		}
		start += len(line) + len(ends[index])
	}
}

func TestEveryPlaceRoundTrips(t *testing.T) {
	texts := apptest.Joined("a", "é", "京", "😀", "\n", "\r", "\r\n", "\uFEFF", "\t", "\xff", "\u2028")
	apptest.Property(t, func(t *rapid.T) { checkText(t, texts.Draw(t, "content")) })
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"", "\uFEFFs := \"é京😀\"; old()\r\n", strings.Repeat("京😀", 60), strings.Repeat("\x80", 400)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { checkText(t, content[:min(len(content), 1000)]) })
}

func TestPlacesOutsideTheText(t *testing.T) {
	text := position.NewText("ab\ncd")
	whole := position.Range{Start: position.Position{Line: -1, Character: 1}, End: position.Position{Line: 9}}
	if text.Slice(whole) != "ab\ncd" || text.Slice(position.Range{Start: whole.End}) != "" || text.At(99) != (position.Position{Line: 1, Character: 2}) {
		t.Errorf("the whole is %q, and ends at %v", text.Slice(whole), text.At(99))
	}
	_, err := text.Locate(3, 1)
	apptest.Contains(t, err, "no line 3: the file has 2")
	_, err = text.Locate(1, 4)
	apptest.Contains(t, err, "no column 4: line 1 has 2")
}

func TestExcerptOfAHugeLineShowsThePlace(t *testing.T) {
	filler := strings.Repeat("京", 200_000)
	excerpt := position.NewText(filler + "needle" + filler).Excerpt(position.Position{Character: 200_000})
	apptest.Contains(t, excerpt, "…京", "京needle京", "京…")
}
