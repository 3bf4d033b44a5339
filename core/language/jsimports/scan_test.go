package jsimports_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/language/jsimports"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

func file(name string) paths.Path { return apptest.Path(paths.Local, "/p").Join(name) }

// specifiers scans a source, and checks that each position is where its specifier stands.
func specifiers(t rapid.TB, source string) (found []string) {
	text := position.NewText(source)
	for _, imported := range jsimports.Scan(file("a.ts"), text).Imports {
		if at := source[text.Offset(imported.Position):]; !strings.HasPrefix(at, imported.Specifier) && !strings.HasPrefix("./"+at, imported.Specifier) {
			t.Fatalf("%q is not at %v", imported.Specifier, imported.Position)
		}
		found = append(found, imported.Specifier)
	}
	return found
}

func TestNoImportIsMissed(t *testing.T) {
	forms := rapid.SampledFrom([]string{
		`import a from "%s"`, `import{a}from'%s'`, "import {\r\n a,\r\n} from\r\n '%s'", `import "%s"`, `export * from "%s"`,
		`import type { A } from "%s" with { type: "json" }`, "await import(`%s`)", `import( /* lazy */ "%s")`,
		`import a = require("%s")`, `require ('%s')`, "import(\n // why\n /* a\nb */ '%s')", `/// <reference path="%s" />`,
	})
	noise := apptest.Joined("\n", "\r\n", "const é = '京😀';", "from", "import.meta;", " ", "/* a */", "\uFEFF")
	apptest.Property(t, func(t *rapid.T) {
		statement := fmt.Sprintf(forms.Draw(t, "form"), "./é/b")
		if found := specifiers(t, noise.Draw(t, "before")+"\n"+statement+"\n"+noise.Draw(t, "after")); !slices.Contains(found, "./é/b") {
			t.Fatalf("found %q", found)
		}
	})
}

func FuzzScan(f *testing.F) {
	f.Add("\uFEFFimport a from './a'\r\n/// <reference path='b.ts'/>\nrequire(/* 😀 */`c`); declare global {}")
	f.Fuzz(func(t *testing.T, source string) { specifiers(t, source) })
}

func TestGlobal(t *testing.T) {
	for source, want := range map[string]bool{
		"const a = 1": true, "export {}\ndeclare global {}": true, "\uFEFFexport const a = 1": false, "": false,
		"declare namespace N {\n  export const a: 1\n}": true,
	} {
		if got := jsimports.Scan(file("a.ts"), position.NewText(source)).Global; got != want {
			t.Errorf("%q: %v", source, got)
		}
	}
}

func TestDependentsComeNearestFirst(t *testing.T) {
	modules := map[paths.Path]jsimports.Module{}
	for name, specifier := range map[string]string{
		"lib/index.ts": "./sum.js", "lib/sum.ts": "node:fs", "app.ts": "./lib", "alias.ts": "@/app", "named.ts": "maths", "apart.ts": "react",
	} {
		modules[file(name)] = jsimports.Scan(file(name), position.NewText("import a from '"+specifier+"'"))
	}
	graph := jsimports.NewGraph(modules, []jsimports.Target{{Path: file("lib/sum.ts")}})
	graph.Explain("maths", file("lib/sum.ts"))
	apptest.Contains(t, graph.Dependents(), "[/p/lib/index.ts /p/named.ts /p/app.ts /p/alias.ts]")
}
