package code

import (
	"cmp"
	"context"
	"errors"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/workspace"
)

// selectedLines is a file, or some lines of it.
type selectedLines struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty" min:"1"`
	EndLine int    `json:"endLine,omitempty" min:"1"`
}

func (s selectedLines) NamedPaths() []string { return []string{s.Path} }

// selection is what the person would select before asking for code actions.
type selection struct {
	selectedLines
	Column    int `json:"column,omitempty" min:"1"`
	EndColumn int `json:"endColumn,omitempty" min:"1" jsonschema:"Exclusive"`
}

// locate gives the whole file if there is no line, a caret for a column alone, and whole lines less their indent
// where columns are left out.
func (s selection) locate(ctx context.Context, w *workspace.Workspace) (language.Location, *position.Text, error) {
	file, err := w.ResolveFile(ctx, s.Path)
	if err != nil {
		return language.Location{}, nil, err
	}
	document, err := w.Read(ctx, file)
	if err != nil {
		return language.Location{}, nil, err
	}
	selected, err := s.within(document.Text)
	return language.Location{File: file, Range: selected}, document.Text, err
}

func (s selection) within(source *position.Text) (position.Range, error) {
	if s.Line == 0 {
		if s.EndLine+s.Column+s.EndColumn > 0 {
			return position.Range{}, errors.New("a range needs line")
		}
		return position.Range{End: source.At(len(source.String()))}, nil
	}
	start, err := source.Locate(s.Line, cmp.Or(s.Column, len(position.IndentOf(source.Line(s.Line-1)))+1))
	if err != nil || s.Column > 0 && s.EndLine+s.EndColumn == 0 {
		return position.Range{Start: start, End: start}, err
	}
	last := min(cmp.Or(s.EndLine, s.Line), source.LineCount())
	end, err := source.Locate(last, cmp.Or(s.EndColumn, len([]rune(source.Line(last-1)))+1))
	if err == nil && end.Compare(start) < 0 {
		err = errors.New("the range ends before it starts")
	}
	return position.Range{Start: start, End: end}, err
}
