package imports

import (
	"strings"
	"testing"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

var cases = []struct{ file, source, want string }{
	{"a.ts", "import a from './a';\nimport {\n b,\n} from \"b\";\nexport * from './a';\nimport 'c';", "./a b c"},
	{"a.ts", "\uFEFFconst a = require('a'), b = await import(/* why */ `./b`);\r\n", "a ./b"},
	{"a.ts", "// import a from 'a';\n/*\nimport b from 'b';\n*/\nconst c = \"import 'c'\", d = Array.from('d'), e = import(`./${e}`);", ""},
	{"a.ts", "/// <reference path=\"types.d.ts\" />\n", "./types.d.ts"},
	{"a.js", "const tick = /`/;\nimport a from 'a';\nconst b = `b`;", "a"},
	{"a.go", "package a\n// import \"no\"\nimport \"fmt\"\nimport (\n\t_ `embed`\n\t京 \"a/b\"\n)\nfunc broken( {\n", "fmt embed a/b"},
	{"a.go", "not Go", ""},
	{"a.py", "import os.path\nfrom . import b\nfrom .c import d\n# import e\n", "os.path . .c"},
	{"a.c", "#include <stdio.h>\n# include \"a/b.h\"\n", "stdio.h a/b.h"},
	{"a.rs", "pub use crate::a::{b, c};\n", "crate::a"},
}

func scan(name, content string) ([]Import, *position.Text) {
	source := position.NewText(content)
	return Scan(paths.FromURI("file:///"+name), source), source
}

func TestScan(t *testing.T) {
	for _, c := range cases {
		found, _ := scan(c.file, c.source)
		var got []string
		for _, imported := range found {
			got = append(got, imported.Specifier)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q gives %q, not %q", c.source, got, c.want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file, c.source)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		found, source := scan(name, content)
		for _, imported := range found {
			if imported.Specifier == "" || imported.Position.Line >= source.LineCount() {
				t.Errorf("%+v", imported)
			}
		}
	})
}
