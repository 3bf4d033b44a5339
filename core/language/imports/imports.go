// Package imports finds a file's import statements. Where they lead is for a language server to say.
package imports

import (
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language/jsimports"
	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// Import is what a file imports, and a place where asking for the definition leads there.
type Import struct {
	Specifier string
	Position  position.Position
}

var (
	scripts = strings.Fields(".ts .tsx .mts .cts .js .jsx .mjs .cjs .vue .svelte .astro")
	others  = strings.Fields(".py .pyi .rs .c .h .cc .cpp .cxx .hpp .m .mm .java .kt .scala .cs .swift .dart .php")
)

// Knows reports whether Scan can read a file's language.
func Knows(file paths.Path) bool {
	return file.Ext() == ".go" || slices.Contains(scripts, file.Ext()) || slices.Contains(others, file.Ext())
}

// Scan gives each specifier once, in the order of the file.
func Scan(file paths.Path, source *position.Text) []Import {
	var found []Import
	switch extension := file.Ext(); {
	case extension == ".go":
		found = scanGo(source)
	case slices.Contains(scripts, extension):
		found = scanScript(file, source)
	case slices.Contains(others, extension):
		found = scanLines(source)
	}
	slices.SortFunc(found, func(a, b Import) int { return a.Position.Compare(b.Position) })
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(imported Import) bool {
		repeated := seen[imported.Specifier]
		seen[imported.Specifier] = true
		return repeated
	})
}

func scanGo(source *position.Text) []Import {
	files := token.NewFileSet()
	// A file with a syntax error still has the imports before it.
	parsed, _ := parser.ParseFile(files, "", source.String(), parser.ImportsOnly|parser.SkipObjectResolution)
	var found []Import
	for _, spec := range parsed.Imports {
		if specifier := strings.Trim(spec.Path.Value, "\"`"); specifier != "" {
			found = append(found, Import{specifier, source.At(files.PositionFor(spec.Path.Pos(), false).Offset + 1)})
		}
	}
	return found
}

var (
	// scriptProse is a comment, a string or a template.
	scriptProse = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`(?s:\\\\.|[^`\\\\])*`")
	// scriptKeyword tells `from 'x'` from `Array.from('x')`.
	scriptKeyword = regexp.MustCompile(`(?:^|[^.\w$])(?:from|import\s*\(?|require\s*\()(?:\s|/\*.*?\*/)*$`)
)

// scanScript narrows what jsimports finds, which is too much by design.
func scanScript(file paths.Path, source *position.Text) []Import {
	content := source.String()
	prose := scriptProse.FindAllStringIndex(content, -1)
	var found []Import
	for _, imported := range jsimports.Scan(file, source).Imports {
		quote := source.Offset(imported.Position) - 1
		_, opensString := slices.BinarySearchFunc(prose, quote, func(span []int, offset int) int { return span[0] - offset })
		line := source.Line(imported.Position.Line)
		// A quote in a regular expression can put the strings out of step, so a plain statement always counts.
		isStatement := strings.HasPrefix(line, "import ") && !inComment(prose, content, quote)
		const lookBack = 200
		if (opensString || isStatement) && scriptKeyword.MatchString(content[max(0, quote-lookBack):quote]) && !strings.Contains(imported.Specifier, "${") ||
			strings.HasPrefix(line, "/// <reference") {
			found = append(found, Import(imported))
		}
	}
	return found
}

func inComment(prose [][]int, content string, offset int) bool {
	next, _ := slices.BinarySearchFunc(prose, offset, func(span []int, offset int) int { return span[0] - offset })
	return next > 0 && prose[next-1][1] > offset && content[prose[next-1][0]] == '/'
}

var importLine = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|` +
	`(?:import(?:[ \t]+static)?|(?:pub[ \t]+)?use|using|#[ \t]*include|#import)[ \t]+["'<]?([\w./:\\-]*\w))`)

func scanLines(source *position.Text) []Import {
	content := source.String()
	var found []Import
	for _, match := range importLine.FindAllStringSubmatchIndex(content, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		found = append(found, Import{content[start:end], source.At(end - 1)})
	}
	return found
}
