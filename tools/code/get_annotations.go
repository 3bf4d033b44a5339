package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

const annotationsPerPage = 150

type getAnnotationsArgs struct {
	Path    string                  `json:"path"`
	Kind    language.AnnotationKind `json:"kind,omitempty" enum:"inlay_hints,code_lens,semantic_tokens,folding,selection_ranges,links" default:"inlay_hints"`
	Line    int                     `json:"line,omitempty" min:"1"`
	EndLine int                     `json:"endLine,omitempty" min:"1"`
	Column  int                     `json:"column,omitempty" min:"1"`
	Offset  int                     `json:"offset,omitempty" min:"0"`
}

func (args getAnnotationsArgs) NamedPaths() []string { return []string{args.Path} }

const mayBeOff = ". The language may give none, or they may be off in the editor's settings"

// switchedOff is said of an empty answer that the editor's settings may explain.
var switchedOff = map[language.AnnotationKind]string{
	language.InlayHints: ". Most languages give none until their inlay hints are switched on in the editor's settings. get_hover shows a type",
	language.CodeLens:   mayBeOff, language.SemanticTokens: mayBeOff,
}

var getAnnotations = tool.Define(tool.Spec{
	Name:        "get_annotations",
	Description: "List what the editor draws over a file or some lines of it.",
	Place:       tool.Window,
}, func(ctx context.Context, call *tool.Call, args getAnnotationsArgs) (string, error) {
	w, what := call.Workspace, strings.ReplaceAll(string(args.Kind), "_", " ")
	file, err := w.ResolveFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	document, err := w.Read(ctx, file)
	if err != nil {
		return "", err
	}
	within, err := args.within(document.Text)
	if err != nil {
		return "", err
	}
	found, err := w.Language.Annotations(ctx, args.Kind, file, within)
	if errors.Is(err, language.ErrUnsupported) {
		return "", fmt.Errorf("unavailable: the language server of %s gives no %s, or they are off in its settings", w.Name(file), what)
	} else if err != nil {
		return "", err
	}
	found = filter(found, func(a language.Annotation) bool {
		isSecret := args.Kind == language.Links && w.IsSecret(paths.FromURI(a.Label))
		return a.Range.Start.Line <= within.End.Line && a.Range.End.Line >= within.Start.Line && !isSecret
	})
	if len(found) == 0 {
		return "No " + what + " there" + switchedOff[args.Kind], nil
	}
	if args.Kind != language.SelectionRanges {
		slices.SortStableFunc(found, func(a, b language.Annotation) int { return a.Range.Start.Compare(b.Range.Start) })
	}
	shown, more := page(slices.Compact(found), args.Offset, annotationsPerPage)
	mask, err := w.Masker(ctx)
	if err != nil {
		return "", err
	}
	rows := make([]string, len(shown))
	for i, annotation := range shown {
		annotation.Label = mask(annotation.Label)
		rows[i] = strings.TrimSpace(annotationRow(w, document, args.Kind, annotation))
	}
	return strings.Join(rows, "\n") + more, nil
})

// within is the whole file, one line, or the lines from line to endLine.
func (args getAnnotationsArgs) within(source *position.Text) (position.Range, error) {
	if args.Line == 0 && args.Kind == language.SelectionRanges {
		return position.Range{}, errors.New("selection ranges surround a place: pass line and column")
	}
	first := max(args.Line, 1)
	last := min(cmp.Or(args.EndLine, args.Line, source.LineCount()), source.LineCount())
	start, err := source.Locate(first, cmp.Or(args.Column, 1))
	if err == nil && last < first {
		err = errors.New("endLine is before line")
	}
	return position.Range{Start: start, End: position.Position{Line: last - 1, Character: position.Units(source.Line(last - 1))}}, err
}

func annotationRow(w *workspace.Workspace, document workspace.Document, kind language.AnnotationKind, a language.Annotation) string {
	brief := func(s string) string {
		return text.ElideMiddle(text.OneLine(strings.ToValidUTF8(s[:min(len(s), maxHeader)], "")), wholeLine)
	}
	source, start := document.Text, lineAndColumn(document, language.Point{Position: a.Range.Start})
	switch kind {
	case language.InlayHints:
		// The hint is shown in place, which says what it is about.
		const around = 24
		before, after := position.SplitLine(source, a.Range.Start)
		before, after = before[max(0, len(before)-around):], after[:min(len(after), around)]
		return start + " " + brief(before+"«"+strings.TrimSpace(a.Label)+"»"+after)
	case language.Folding:
		return lineSpan(a.Range) + " " + cmp.Or(a.Label, clip(source, position.Position{Line: a.Range.Start.Line}, maxNameLength))
	case language.SelectionRanges:
		return start + "-" + lineAndColumn(document, language.Point{Position: a.Range.End}) + " " + text.Elide(brief(source.Slice(a.Range)), maxNameLength)
	case language.Links:
		if file := paths.FromURI(a.Label); file.OnDisk() {
			return start + " " + w.Name(file)
		}
		return start + " " + brief(cmp.Or(a.Label, source.Slice(a.Range)))
	case language.SemanticTokens:
		return start + " " + brief(source.Slice(a.Range)) + " " + a.Label
	}
	return start + " " + brief(cmp.Or(a.Label, "(not resolved)"))
}
