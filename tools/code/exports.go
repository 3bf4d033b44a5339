package code

import (
	"context"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/workspace"
)

const (
	maxExportRows  = 150
	exportsPerFile = 30
)

// listExports gives the signatures of what each file offers to others.
func listExports(ctx context.Context, w *workspace.Workspace, files []paths.Path) (string, error) {
	var rows []string
	for i, file := range files {
		if len(rows) >= maxExportRows || i >= maxExportRows {
			rows = append(rows, fmt.Sprintf("[%d of %d files. get_document_symbols outlines the others.]", i, len(files)))
			break
		}
		document, err := w.Read(ctx, file)
		if err != nil {
			return "", err
		}
		outline, err := w.Language.Outline(ctx, file)
		if err != nil {
			return "", err
		}
		exported := filter(outline, func(symbol language.Symbol) bool { return isExported(document.Text, symbol) })
		if len(exported) > 0 {
			rows = append(rows, "Exports of "+w.Name(file)+":")
		}
		for _, symbol := range exported[:min(len(exported), exportsPerFile)] {
			rows = append(rows, fmt.Sprintf("%d %s", symbol.Range.Start.Line+1, signatureOf(document.Text, symbol)))
		}
		if len(exported) > exportsPerFile {
			rows = append(rows, fmt.Sprintf("[%d of %d. get_document_symbols has the rest.]", exportsPerFile, len(exported)))
		}
	}
	return strings.Join(rows, "\n"), nil
}

// isExported judges a top-level symbol by the conventions of its language.
func isExported(source *position.Text, symbol language.Symbol) bool {
	name, content := parseName(symbol.Name), source.String()
	switch {
	case len(name) == 0 || isAnonymous(symbol):
		return false
	case symbol.File.Ext() == ".go":
		return token.IsExported(name[0]) && token.IsExported(name.last())
	case !strings.HasPrefix(content, "export ") && !strings.Contains(content, "\nexport ") && !strings.Contains(content, "\nmodule.exports"):
		return !strings.HasPrefix(name.last(), "_")
	case strings.HasPrefix(source.Line(symbol.Range.Start.Line), "export "):
		return true
	}
	for _, list := range exportList.FindAllStringSubmatch(content, -1) {
		if slices.Contains(identifier.FindAllString(list[0], -1), name.last()) {
			return true
		}
	}
	return false
}

var exportList = regexp.MustCompile(`\nexport (?:type )?(?:\{[^}]*\}|default \S+;?\r?\n)|(?m:^)(?:module\.)?exports\b(?: = \{[^}]*\}|.*)`)

// joinedLines tidies a parameter list that had a line for each parameter.
var joinedLines = strings.NewReplacer("( ", "(", ", )", ")")

// signatureOf is a declaration on one line, up to its body.
func signatureOf(source *position.Text, symbol language.Symbol) string {
	start := symbol.Range.Start
	if len(textBefore(source, start)) <= maxNameLength {
		start.Character = 0
	}
	declaration := source.Slice(position.Range{Start: start, End: extentOf(symbol.Location).End})
	declaration = text.OneLine(strings.ToValidUTF8(declaration[:min(len(declaration), maxHeader)], ""))
	declaration = joinedLines.Replace(declaration)
	depth := 0
	for i, r := range declaration {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && strings.HasPrefix(declaration[i:], " {") && !strings.HasSuffix(declaration[:i], ":"):
			return text.Elide(declaration[:i], wholeLine)
		}
	}
	return text.Elide(declaration, wholeLine)
}
