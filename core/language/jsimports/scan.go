// Package jsimports finds which JavaScript and TypeScript files may depend on which. It errs towards too many.
package jsimports

import (
	"regexp"
	"strings"

	"deskbridge/core/paths"
	"deskbridge/core/position"
)

// Module is what one file imports.
type Module struct {
	Imports []Import
	// Global says that the file can declare names which others use without importing it.
	Global bool
}

// Import is a module specifier, and where its text starts.
type Import struct {
	Specifier string
	Position  position.Position
}

var (
	keywords = []string{"from", "import", "require", "<reference"}
	// specifier follows a keyword: `from "x"`, `import("x")`, `<reference path="x"`.
	specifier = regexp.MustCompile(`^\s*(?:path\s*=|\()?(?:\s|//.*\n|/\*(?s:.*?)\*/)*("[^"\n]+"|'[^'\n]+'|` + "`[^`\\n]+`)")
	// moduleSyntax counts only at the margin: an indented export may be inside a global namespace.
	moduleSyntax = regexp.MustCompile(`(?m)^(?:import|export)\b`)
	commonJS     = regexp.MustCompile(`\brequire\(|\bexports\b`)
	ambient      = regexp.MustCompile(`^declare\s+(?:global|module)\b`)
)

// maxImportLength bounds the text that is looked at after each keyword.
const maxImportLength = 512

// Scan reads a file's imports. Text in a comment or string that looks like one counts too.
func Scan(file paths.Path, text *position.Text) Module {
	source := text.String()
	var module Module
	for _, keyword := range keywords {
		for at := range occurrences(source, keyword) {
			at += len(keyword)
			match := specifier.FindStringSubmatchIndex(source[at:min(at+maxImportLength, len(source))])
			if match == nil {
				continue
			}
			name := strings.Clone(source[at+match[2]+1 : at+match[3]-1])
			if keyword == "<reference" && !strings.HasPrefix(name, ".") {
				name = "./" + name
			}
			module.Imports = append(module.Imports, Import{name, text.At(at + match[2] + 1)})
		}
	}
	for at := range occurrences(source, "declare") {
		module.Global = module.Global || ambient.MatchString(source[at:min(at+maxImportLength, len(source))])
	}
	module.Global = module.Global || isScript(file, strings.TrimPrefix(source, "\uFEFF"))
	return module
}

// isScript reports whether a file is no module, so that all that it declares is global.
func isScript(file paths.Path, source string) bool {
	switch file.Ext() {
	case ".js", ".jsx":
		if commonJS.MatchString(source) {
			return false
		}
		fallthrough
	case ".ts", ".tsx":
		return strings.TrimSpace(source) != "" && !moduleSyntax.MatchString(source)
	}
	return false
}

// occurrences is many times quicker than letting a regular expression search.
func occurrences(source, word string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for start := 0; ; start += len(word) {
			found := strings.Index(source[start:], word)
			if start += found; found < 0 || !yield(start) {
				return
			}
		}
	}
}
