package code

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/position"
	"deskbridge/core/text"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

// target is how an agent points at a symbol. The server's instructions explain it once for all tools.
type target struct {
	Symbol string `json:"symbol,omitempty"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty" min:"1"`
	Column int    `json:"column,omitempty" min:"1"`
}

func (t target) NamedPaths() []string { return []string{t.Path} }

func (t target) String() string {
	if t.Symbol != "" {
		return text.Elide(t.Symbol, maxNameLength)
	}
	return fmt.Sprintf("%s:%d:%d", t.Path, t.Line, t.Column)
}

// locate finds the one place that a target means.
func (t target) locate(ctx context.Context, w *workspace.Workspace) (language.Point, error) {
	switch {
	case t.Line > 0 && t.Path == "":
		return language.Point{}, errors.New("line needs a path")
	case t.Symbol != "":
		return findSymbol(ctx, w, t)
	case t.Line == 0 || t.Column == 0:
		return language.Point{}, errors.New("pass symbol, or else path, line and column")
	}
	file, err := w.ResolveFile(ctx, t.Path)
	if err != nil {
		return language.Point{}, err
	}
	document, err := w.Read(ctx, file)
	if err != nil {
		return language.Point{}, err
	}
	at, err := document.Text.Locate(t.Line, t.Column)
	point := language.Point{File: file, Position: at}
	if err == nil && position.WordAt(document.Text, at) == "" && !inImportPath(document.Text, at) {
		return language.Point{}, &notOnName{point, place(w, document, point), document.Text.Excerpt(at)}
	}
	return point, err
}

// notOnName refuses a column between names, where a server would answer for a neighbour.
type notOnName struct {
	at             language.Point
	place, excerpt string
}

func (e *notOnName) Error() string {
	return fmt.Sprintf("%s is not on a name. Pass symbol instead of column. The line is: %s", e.place, e.excerpt)
}

var openImportPath = regexp.MustCompile(`(?:^\s*|\b(?:from|import|require|include)[ (]*)["'][^"']*$`)

func inImportPath(source *position.Text, at position.Position) bool {
	return openImportPath.MatchString(textBefore(source, at))
}

// targets is one target, or several for a tool that only reads.
type targets struct {
	target
	Targets []target `json:"targets,omitempty" max:"20"`
}

func (t targets) all() []target {
	if t.target == (target{}) && len(t.Targets) > 0 {
		return t.Targets
	}
	return append([]target{t.target}, t.Targets...)
}

func (t targets) NamedPaths() []string {
	var named []string
	for _, one := range t.all() {
		named = append(named, one.Path)
	}
	return named
}

// each answers for every target. One that fails does not cost the others their answers.
func (t targets) each(ctx context.Context, call *tool.Call, answer func(language.Point) (string, error)) (string, error) {
	return t.eachTarget(ctx, func(one target) (string, error) {
		at, err := one.locate(ctx, call.Workspace)
		if err != nil {
			return "", err
		}
		return answer(at)
	})
}

func (t targets) eachTarget(ctx context.Context, answer func(target) (string, error)) (string, error) {
	all := t.all()
	parts, failures := make([]string, len(all)), 0
	for i, one := range all {
		var err error
		parts[i], err = answer(one)
		if len(all) == 1 || ctx.Err() != nil {
			return parts[i], err
		}
		if err != nil {
			parts[i] = "Failed: " + err.Error()
			failures++
		}
		parts[i] = "# " + one.String() + "\n" + parts[i]
	}
	if failures == len(all) {
		return "", errors.New(strings.Join(parts, "\n"))
	}
	return strings.Join(parts, "\n"), nil
}
