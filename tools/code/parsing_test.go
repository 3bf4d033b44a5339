package code

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/language"
	"deskbridge/core/position"
)

func TestParseName(t *testing.T) {
	for name, want := range map[string]string{
		"add": "add", "add()": "add", "add(a, b)": "add", "Server::run": "Server.run", "Server#run": "Server.run", "合计()": "合计",
		"(*Cart[T]).Add": "Cart.Add", "(Book).Price": "Book.Price", "Map<K, Set<V>>.get<T>": "Map.get", "(get) value": "value",
		"#count": "#count", "Counter.#count": "Counter.#count", "$el": "$el", "net/http.Get": "net.http.Get", "()": "",
	} {
		if got := parseName(name).String(); got != want {
			t.Errorf("%s gives %q, not %q", name, got, want)
		}
	}
}

// marked reads a text in which ‸ marks a place.
func marked(content string) (*position.Text, position.Position) {
	source := position.NewText(strings.Replace(content, "‸", "", 1))
	return source, source.At(strings.Index(content, "‸"))
}

func TestWordAt(t *testing.T) {
	for content, want := range map[string]string{
		"😀 ‸add()": "add", "ad‸d": "add", "add‸()": "", "a ‸+b": "", "this.‸#x": "#x", "this.#x‸y": "#xy", "\uFEFF合‸计\r\n": "合计", "‸": "",
	} {
		if got := position.WordAt(marked(content)); got != want {
			t.Errorf("%s gives %q, not %q", content, got, want)
		}
	}
}

func TestInProse(t *testing.T) {
	for content, want := range map[string]bool{
		"// ‸add": true, " * ‸add it": true, "# ‸add": true, `f("a \" ‸add")`: true, "/* ‸add */": true,
		`f("//", ‸add)`: false, "/* a */ ‸add": false, "`${‸add}`": false, `f"{‸add}"`: false, "* ‸add() {": false, "#define ‸add": false,
	} {
		if got := inProse(marked(content)); got != want {
			t.Errorf("%s gives %v", content, got)
		}
	}
}

func TestSupertypes(t *testing.T) {
	for header, want := range map[string]string{
		"A {": "", "A extends B { c = class extends D {": "B", "A<T extends X> extends ns.B<() => Y, { z: Z }> implements C, D {": "B C D",
		"A /* extends X */\n  extends B // Y\n{": "B", "A extends mixin(X) {": "mixin",
	} {
		content := "class " + header
		source := position.NewText(content)
		var got []string
		for _, offset := range supertypesAfter(content, len("class ")) {
			got = append(got, position.WordAt(source, source.At(offset)))
			if subtype, _ := subtypeAround(content, offset); subtype != len("class ") {
				t.Errorf("%s: no way back from %d", header, offset)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, not %q", header, got, want)
		}
	}
}

func TestPlainText(t *testing.T) {
	const markdown = "\n```go\nvar a = `\\*` // [x](file:///y)\n```\n\n---\n\nUses [b\\_c](file:///b.go#1,2), `\\d` and [more](https://example.com).\n" +
		"*@param* `a`\n\n[`a` on pkg.go.dev](https://pkg.go.dev/a)"
	const want = "var a = `\\*` // [x](file:///y)\nUses b_c, `\\d` and [more](https://example.com).\n@param `a`"
	if got := plainText(markdown); got != want {
		t.Error(got)
	}
	apptest.Contains(t, plainText(strings.Repeat("0123456789\n", 1000)), "[300 of 1000 lines.")
}

func checkText(t rapid.TB, content string, width int) {
	source := position.NewText(content)
	for _, at := range occurrences(source, lineRange(0, source.LineCount()), "add") {
		if word := position.WordAt(source, at); word != "add" {
			t.Fatalf("%+v is on %q", at, word)
		}
		clipped := clip(source, at, width)
		if !strings.Contains(clipped, "add") || !utf8.ValidString(clipped) || len(clipped) > width+3*utf8.UTFMax {
			t.Fatalf("%+v is clipped to %q", at, clipped)
		}
		if before, after := position.SplitLine(source, at); before+after != source.Line(at.Line) {
			t.Fatalf("%+v splits into %q and %q", at, before, after)
		}
		// Whatever these make of the text, none may panic.
		inProse(source, at)
		subtypeAround(content, source.Offset(at))
		name := language.Location{Range: position.Range{Start: at, End: at}}
		signatureOf(source, language.Symbol{Location: name})
		declarationSource(source, name, sourceLines)
	}
	if slices.Contains(parseName(content), "") {
		t.Fatalf("a name has an empty part")
	}
	plainText(content)
}

func TestNamesAreFoundAndShown(t *testing.T) {
	texts := apptest.Joined("add", "add", "x", "#", " ", "\t", "        ", "é京😀", "\r\n", "\n", "\r", "\uFEFF", "(", "{", "'", "//", "class A extends ")
	apptest.Property(t, func(t *rapid.T) { checkText(t, texts.Draw(t, "text"), rapid.IntRange(26, 80).Draw(t, "width")) })
}

func FuzzSourceText(f *testing.F) {
	f.Add("class A extends add {\r\n\t'é京😀 add' // add\n}")
	f.Fuzz(func(t *testing.T, content string) {
		if utf8.ValidString(content) {
			checkText(t, content, 26)
		}
	})
}
