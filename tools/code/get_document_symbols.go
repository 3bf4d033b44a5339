package code

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/tool"
)

const symbolsPerPage = 300

type getDocumentSymbolsArgs struct {
	Path   string `json:"path"`
	Depth  int    `json:"depth,omitempty" min:"1" jsonschema:"Default: all but local variables"`
	Offset int    `json:"offset,omitempty" min:"0"`
}

func (args getDocumentSymbolsArgs) NamedPaths() []string { return []string{args.Path} }

var getDocumentSymbols = tool.Define(tool.Spec{
	Name:        "get_document_symbols",
	Description: "Outline a file: each declaration's lines, kind and name.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args getDocumentSymbolsArgs) (string, error) {
	w := call.Workspace
	file, err := w.ResolveFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	outline, err := w.Language.Outline(ctx, file)
	if err != nil {
		return "", err
	}
	if len(outline) == 0 {
		return "The language server finds no declarations in " + w.Name(file), nil
	}
	shown, more := page(flattenOutline(nil, outline, 0, args.Depth), args.Offset, symbolsPerPage)
	budget := 0
	for _, row := range shown {
		budget += locationBytes + symbolBytes + len(row.Name)
	}
	budget += len(shown) * len(w.Name(file))
	return fit(budget/compression, func(width int) string { return renderOutline(shown, width) + more }), nil
})

// outlineRow is a symbol at its level of nesting.
type outlineRow struct {
	*language.Symbol
	level int
	// cut says that the depth hides its children.
	cut bool
}

var (
	functionKinds = []string{"function", "method", "constructor"}
	valueKinds    = []string{"variable", "constant"}
)

// flattenOutline keeps depth levels or, for 0, everything but what is local to a function.
func flattenOutline(rows []outlineRow, symbols []language.Symbol, level, depth int) []outlineRow {
	for i := range symbols {
		symbol, cut := &symbols[i], level+1 == depth
		rows = append(rows, outlineRow{symbol, level, cut && len(symbols[i].Children) > 0})
		switch {
		case cut:
		case depth == 0:
			rows = flattenOutline(rows, withoutLocals(*symbol), level+1, depth)
		default:
			rows = flattenOutline(rows, symbol.Children, level+1, depth)
		}
	}
	return rows
}

func withoutLocals(parent language.Symbol) []language.Symbol {
	isFunction := slices.Contains(functionKinds, parent.Kind)
	// A variable or a property can hold a function too.
	if !isFunction && !slices.Contains(valueKinds, parent.Kind) && parent.Kind != "property" {
		return parent.Children
	}
	return slices.DeleteFunc(slices.Clone(parent.Children), func(child language.Symbol) bool {
		// A callback that is named after a string, as a test is, belongs in an outline.
		isUntitled := isAnonymous(child) && !strings.ContainsAny(child.Name, "\"'`")
		return slices.Contains(valueKinds, child.Kind) || isFunction && child.Kind == "property" || isUntitled
	})
}

func renderOutline(rows []outlineRow, width int) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Repeat(" ", row.level) + lineSpan(extentOf(row.Location)) + " " + row.Kind + " " + label(*row.Symbol)
		if detail := strings.TrimPrefix(row.Detail, "func"); width > 0 && detail != "" && !strings.HasPrefix(detail, row.Kind+"{") {
			if !strings.HasPrefix(detail, "(") {
				lines[i] += " "
			}
			lines[i] += text.Elide(text.OneLine(detail), width)
		}
		if row.cut {
			lines[i] += fmt.Sprintf(" (+%d)", len(row.Children))
		}
	}
	return strings.Join(lines, "\n")
}

func extentOf(location language.Location) position.Range {
	if location.Extent != nil {
		return *location.Extent
	}
	return location.Range
}

// lineSpan is "12" or "12-30".
func lineSpan(r position.Range) string {
	span := strconv.Itoa(r.Start.Line + 1)
	if r.End.Line > r.Start.Line {
		span += "-" + strconv.Itoa(r.End.Line+1)
	}
	return span
}
