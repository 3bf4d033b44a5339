package edit_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/edit"
	"deskbridge/core/language"
	"deskbridge/core/position"
)

func at(line, character, endLine, endCharacter int, text string) language.TextEdit {
	return language.TextEdit{Text: text, Range: position.Range{
		Start: position.Position{Line: line, Character: character}, End: position.Position{Line: endLine, Character: endCharacter},
	}}
}

func decoded(t rapid.TB, content, encodingName string) edit.File {
	t.Helper()
	file, err := edit.Decode([]byte(content), encodingName)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func edits(list ...language.TextEdit) []language.TextEdit { return list }

func TestSplice(t *testing.T) {
	for _, c := range []struct {
		name, encoding, content string
		edits                   []language.TextEdit
		want, refusal           string
	}{
		{"after wide characters", "utf8", `s := "é京😀"; old()`, edits(at(0, 13, 0, 16, "fresh")), `s := "é京😀"; fresh()`, ""},
		{"LF into CRLF", "utf8", "a\r\nb\r\n", edits(at(0, 1, 0, 1, "\nx\ny")), "a\r\nx\r\ny\r\nb\r\n", ""},
		{"CRLF into LF", "utf8", "a\nb\n", edits(at(1, 0, 1, 0, "x\r\n")), "a\nx\nb\n", ""},
		{"byte order mark", "utf8", "\uFEFFold", edits(at(0, 0, 0, 3, "new")), "\uFEFFnew", ""},
		{"whole text rewritten", "utf8", "a=1\r\n// \xe9\nb=2\rc\n", edits(at(0, 0, 9, 0, "a = 1\n// \uFFFD\nb = 2\nc\n")), "a = 1\r\n// \xe9\nb = 2\rc\n", ""},
		{"a cut character counts once", "utf8", "\xe4\xba old", edits(at(0, 2, 0, 5, "x")), "\xe4\xba x", ""},
		{"insertions keep their order", "utf8", "c", edits(at(0, 0, 0, 1, "C"), at(0, 0, 0, 0, "a"), at(0, 0, 0, 0, "b")), "abC", ""},
		{"a replacement given twice", "utf8", "old", edits(at(0, 0, 0, 3, "x"), at(0, 0, 0, 3, "x")), "x", ""},
		{"Latin-1", "iso88591", "\xe9 old", edits(at(0, 2, 0, 5, "ü")), "\xe9 \xfc", ""},
		{"Shift JIS", "shiftjis", "\x8b\x9e old", edits(at(0, 2, 0, 5, "京")), "\x8b\x9e \x8b\x9e", ""},
		{"code page", "cp437", "\x82 old", edits(at(0, 2, 0, 5, "é")), "\x82 \x82", ""},
		{"UTF-16 by its mark", "utf8", "\xfe\xff\x00a\x00\r\x00\n", edits(at(1, 0, 1, 0, "b\n")), "\xfe\xff\x00a\x00\r\x00\n\x00b\x00\r\x00\n", ""},
		{"overlap", "utf8", "abc", edits(at(0, 0, 0, 2, "x"), at(0, 1, 0, 3, "y")), "", "overlapping"},
		{"character not in the encoding", "windows1252", "a", edits(at(0, 0, 0, 0, "京")), "", "lacks a character"},
		{"UTF-8 into something else", "utf8", "\xe9", edits(at(0, 0, 0, 0, "ü")), "", "not valid UTF-8"},
		{"undecodable text copied", "utf8", "\xe9\n", edits(at(1, 0, 1, 0, "\uFFFD")), "", "U+FFFD"},
		{"stray bytes that would join", "utf8", "\xc3 \xa9", edits(at(0, 1, 0, 2, "")), "", "damage"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := decoded(t, c.content, c.encoding).Splice(c.edits)
			if string(got.Bytes) != c.want || (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
				t.Errorf("got %q, %v; want %q, %q", got.Bytes, err, c.want, c.refusal)
			}
		})
	}
}

func TestUnknownEncodingIsRefused(t *testing.T) {
	if _, err := edit.Decode([]byte("a"), "koi8t"); err == nil || !strings.Contains(err.Error(), "koi8t") {
		t.Errorf("got %v", err)
	}
}

// The file is built from pieces whose bytes are known, so the result can be told without the splicer.
func TestSpliceKeepsEveryOtherByte(t *testing.T) {
	apptest.Property(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]struct{ encoding, mark, letters string }{
			{"utf8", "", "ab é京😀"}, {"utf8", "\uFEFF", "ab é京😀"}, {"utf16le", "\xff\xfe", "ab é京😀"}, {"utf16be", "", "ab é京😀"},
			{"windows1252", "", "ab é€"}, {"shiftjis", "", "ab 京表"}, {"gb18030", "", "ab é京😀"},
		}).Draw(t, "form")
		codec, _ := htmlindex.Get(strings.NewReplacer("utf16", "utf-16", "windows", "windows-", "shift", "shift_").Replace(form.encoding))
		encode := func(text string) string {
			encoded, err := codec.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "lineEnd")
		piece := rapid.StringOfN(rapid.RuneFrom([]rune(form.letters+"\n")), 0, 8, -1)
		local := strings.NewReplacer("\n", lineEnd).Replace

		// The other kind of line end comes once, and is outnumbered.
		before := map[string]string{"\n": "\r\n", "\r\n": "\n"}[lineEnd] + lineEnd + lineEnd
		after := before
		var list []language.TextEdit
		end := func() position.Position { return position.NewText(before).At(len(before)) }
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			kept, old, replacement := "a"+piece.Draw(t, "kept"), piece.Draw(t, "old"), piece.Draw(t, "new")
			before, after = before+local(kept), after+local(kept+replacement)
			start := end()
			before += local(old)
			list = append(list, language.TextEdit{Range: position.Range{Start: start, End: end()}, Text: replacement})
		}

		got, err := decoded(t, form.mark+encode(before), form.encoding).Splice(rapid.Permutation(list).Draw(t, "order"))
		if want := form.mark + encode(after); err != nil || string(got.Bytes) != want {
			t.Fatalf("got %q, %v; want %q", got.Bytes, err, want)
		}
	})
}

func TestRewritingTheWholeTextKeepsEachLineEnd(t *testing.T) {
	apptest.Property(t, func(t *rapid.T) {
		var before, after strings.Builder
		// At times, far more lines change than the diff library takes on in one go.
		pattern := rapid.SliceOfN(rapid.IntRange(0, 3), 1, 20).Draw(t, "lines")
		for i, kind := range slices.Repeat(pattern, rapid.SampledFrom([]int{1, 1, 1, 30}).Draw(t, "times")) {
			end, gap := []string{"\n", "\r\n"}[kind%2], []string{"", " "}[kind/2]
			fmt.Fprintf(&before, "v%d%s=1 // \xe9%s", i, gap, end)
			fmt.Fprintf(&after, "v%d =1 // \xe9%s", i, end)
		}
		formatted := edit.WithLF(decoded(t, after.String(), "utf8").Text.String())
		got, err := decoded(t, before.String(), "utf8").Splice(edits(at(0, 0, 1000, 0, formatted)))
		if err != nil || string(got.Bytes) != after.String() {
			t.Fatalf("got %q, %v", got.Bytes, err)
		}
	})
}

func FuzzSplice(f *testing.F) {
	f.Add([]byte("\uFEFFa\r\n😀b\rc\n"), uint8(0), uint8(1), uint8(2), uint8(2), uint8(0), "x\ny")
	f.Add([]byte("\xe4\xba \xff\n"), uint8(0), uint8(0), uint8(1), uint8(0), uint8(2), "")
	f.Add([]byte("\xff\xfea\x00\x00\xd8b"), uint8(0), uint8(0), uint8(0), uint8(0), uint8(1), "é")
	f.Add([]byte("\x8b\x9e\x8b\n"), uint8(2), uint8(0), uint8(1), uint8(9), uint8(9), "京")
	f.Fuzz(func(t *testing.T, content []byte, encoding, line, character, endLine, endCharacter uint8, text string) {
		names := []string{"utf8", "windows1252", "shiftjis", "utf16le", "gb18030", "cp950", "eucjp"}
		file := decoded(t, string(content), names[int(encoding)%len(names)])
		one := at(int(line), int(character), int(endLine), int(endCharacter), text)
		if !utf8.ValidString(text) || one.Range.End.Compare(one.Range.Start) < 0 {
			t.Skip("no editor sends this")
		}
		same, err := file.Splice(edits(language.TextEdit{Range: one.Range, Text: file.Text.Slice(one.Range)}))
		if err != nil || !bytes.Equal(same.Bytes, content) {
			t.Fatalf("an edit that changes nothing gave %q, %v", same.Bytes, err)
		}

		got, err := file.Splice(edits(one))
		if errors.Is(err, edit.ErrOverlap) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		source := file.Text.String()
		head, tail := source[:file.Text.Offset(one.Range.Start)], source[file.Text.Offset(one.Range.End):]
		if result := got.Text.String(); edit.WithLF(result) != edit.WithLF(head)+edit.WithLF(text)+edit.WithLF(tail) || !strings.HasPrefix(result, head) || !strings.HasSuffix(result, tail) {
			t.Fatalf("got %q", result)
		}
		if mark := []byte("\uFEFF"); bytes.HasPrefix(content, mark) && !bytes.HasPrefix(got.Bytes, mark) {
			t.Fatalf("lost the byte order mark: %q", got.Bytes)
		}
	})
}
