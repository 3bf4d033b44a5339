package edit_test

import (
	"strings"
	"testing"

	"deskbridge/core/edit"
	"deskbridge/core/language"
	"deskbridge/core/position"
)

// In a source, « and » mark the extent that an outline gives. The name is on its first line, or else is "Name".
func TestDeclaration(t *testing.T) {
	replace, before, after := edit.Declaration.Replace, edit.Declaration.InsertBefore, edit.Declaration.InsertAfter
	for _, c := range []struct {
		name, source string
		change       func(edit.Declaration, string) language.TextEdit
		text, want   string
	}{
		{"keywords and semicolon", "export const «a = 1»; // c\n", replace, "let a = 2;\n", "let a = 2; // c\n"},
		{"one of two variables", "const a = 1, «b = 2»;\n", replace, "b = 3;", "const a = 1, b = 3;\n"},
		{"comma given again", "{\n  «a: 1»,\n}", replace, "a: 2,", "{\n  a: 2,\n}"},
		{"comment kept", "// Old.\ntype «T int»\n", replace, "type T bool", "// Old.\ntype T bool\n"},
		{"comment replaced", "x\n/*\n Old.\n*/\n«f() {}»\n", replace, "// New.\ng() {}", "x\n// New.\ng() {}\n"},
		{"comment after other code", "x; /* its */\n«f() {}»\n", replace, "// New.\ng() {}", "x; /* its */\n// New.\ng() {}\n"},
		{"decorator replaced, comment kept", "# Doc.\n@old\n«def f(): pass»\n", replace, "@new\ndef f(): pass", "# Doc.\n@new\ndef f(): pass\n"},
		{"decorator in the extent kept", "// Old.\n«@A({\n})\nclass Name {}»\n", replace, "/** New. */\nclass B {}", "/** New. */\n@A({\n})\nclass B {}\n"},
		{"directive kept", "// Old.\n//go:embed a\nvar «a string»\n", replace, "// New.\nvar a []byte", "// New.\n//go:embed a\nvar a []byte\n"},
		{"decorated neighbour", "@Input() a = 1;\n«b = 2;»\n", replace, "", "@Input() a = 1;\n"},
		{"shebang", "#!/bin/sh\n«f() { :; }»\n", replace, "", "#!/bin/sh\n"},
		{"directive", "/// <reference types=\"node\" />\n«f() {}»\n", replace, "", "/// <reference types=\"node\" />\n"},
		{"text with no indent", "{\n  «f() {}»\n}", replace, "f() {\n  g();\n\n}", "{\n  f() {\n    g();\n\n  }\n}"},
		{"text with its indent", "{\n  «f() {}»\n}", replace, "\n  f() {\n    g();\n  }\n", "{\n  f() {\n    g();\n  }\n}"},
		{"text copied from the name on", "{\n  «f() {}»\n}", replace, "f() {\n    g();\n  }", "{\n  f() {\n    g();\n  }\n}"},
		{"string of several lines", "{\n  «f() {}»\n}", replace, "f() {\n  `a\nb`;\n}", "{\n  f() {\n    `a\nb`;\n  }\n}"},
		{"removed", "a\n\n// Doc.\n«f() {}»\n\nb\n", replace, "", "a\n\nb\n"},
		{"removed from a shared line", "a; «f() {}» b\n", replace, "", "a;  b\n"},
		{"before the comment", "// Doc.\n«f() {}»\n", before, "g() {}", "g() {}\n\n// Doc.\nf() {}\n"},
		{"after the trailing comment", "\t«A = 1» // one\n", after, "B = 2", "\tA = 1 // one\n\tB = 2\n"},
		{"after, inside the braces", "class A { «x = 1;» }", after, "y = 2;", "class A { x = 1;\ny = 2; }"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := decoded(t, strings.NewReplacer("«", "", "»", "").Replace(c.source), "utf8")
			extent := position.Range{Start: file.Text.At(strings.Index(c.source, "«")), End: file.Text.At(strings.Index(c.source, "»") - len("«"))}
			nameLine := max(extent.Start.Line, file.Text.At(max(0, strings.Index(file.Text.String(), "Name"))).Line)
			got, err := file.Splice(edits(c.change(edit.NewDeclaration(file.Text, extent, nameLine), c.text)))
			if err != nil || string(got.Bytes) != c.want {
				t.Errorf("got %q, %v; want %q", got.Bytes, err, c.want)
			}
		})
	}
}
