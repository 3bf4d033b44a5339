package edit

import (
	"cmp"
	"regexp"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/position"
)

// Declaration is a symbol's text as a reader sees it. An outline gives less: `add = 1` for `export const add = 1;`.
type Declaration struct {
	source *position.Text
	// These are offsets. The comments and attributes above the declaration start at head.
	head, start, end int
	indent           string
	// opensLine and closesLine say that no other code shares its first and its last line.
	opensLine, closesLine bool
}

var (
	keywordsBefore = regexp.MustCompile(`(?:\b(?:export|default|declare|const|let|var|type|await|using)\s+)+$`)
	restOfLine     = regexp.MustCompile(`^,?\s*(?://.*|#.*|/\*.*\*/\s*)?$`)
	// preamble is the start of a comment, a decorator or an attribute. `#private` and `#include` are none.
	preamble  = regexp.MustCompile(`^(?://|/\*|#(?:[\s#\[]|$)|--\s|@)`)
	comment   = regexp.MustCompile(`^(?:/\*(?s:.*?)\*/|(?://|#+[ \t]|--[ \t])[^\r\n]*|#+[\r\n])\s*`)
	attribute = regexp.MustCompile(`^(?:@|#\[|//go:)`)
	// notPreamble looks like one, but is a whole decorated member or speaks of the file.
	notPreamble = regexp.MustCompile(`^@.*[;}]$|^/\*.*\*/\s*[^\s/]|^/// <reference |^// @ts-(?:no)?check`)
)

// NewDeclaration widens a symbol's extent to its keywords and its semicolon. The symbol's name is on nameLine.
func NewDeclaration(source *position.Text, extent position.Range, nameLine int) Declaration {
	// Some servers take in the attributes and comments.
	first := extent.Start.Line
	if nameLine > first && preamble.MatchString(strings.TrimSpace(source.Line(first))) {
		extent.Start = position.Position{Line: nameLine}
	}
	text, line := source.String(), source.Line(extent.Start.Line)
	d := Declaration{source: source, start: source.Offset(extent.Start), end: source.Offset(extent.End), indent: position.IndentOf(line)}
	// Some servers take in the indent, or the line end.
	d.start += len(position.IndentOf(text[d.start:d.end]))
	d.end = d.start + len(strings.TrimRight(text[d.start:d.end], " \t\r\n"))
	lineStart := d.lineStart(extent.Start.Line)
	d.start -= len(keywordsBefore.FindString(text[lineStart:d.start]))
	if strings.HasPrefix(text[d.end:], ";") {
		d.end++
	}
	d.opensLine, d.closesLine = d.start == lineStart+len(d.indent), restOfLine.MatchString(text[d.end:d.lineEnd()])
	if d.head = d.start; d.opensLine {
		top := preambleStart(source, first)
		d.head = d.lineStart(top) + len(position.IndentOf(source.Line(top)))
	}
	return d
}

// preambleStart is the first of the lines that belong to the declaration below them.
func preambleStart(source *position.Text, line int) int {
	for line > 0 {
		above := line - 1
		if content := strings.TrimSpace(source.Line(above)); strings.HasSuffix(content, "*/") {
			for above > 0 && !strings.Contains(source.Line(above), "/*") {
				above--
			}
		}
		if content := strings.TrimSpace(source.Line(above)); !preamble.MatchString(content) || notPreamble.MatchString(content) {
			break
		}
		line = above
	}
	return line
}

// Replace puts text in the declaration's place. The comments above it stay unless text has some, and so do the
// attributes. Blank text removes them all.
func (d Declaration) Replace(text string) language.TextEdit {
	if text = d.indented(text); text == "" {
		return d.remove()
	}
	source, end := d.source.String(), d.end
	if strings.HasSuffix(text, ",") && strings.HasPrefix(source[end:], ",") {
		end++
	}
	oldComments, oldAttributes := cutComments(source[d.head:d.start])
	comments, rest := cutComments(text)
	if attribute.MatchString(rest) {
		oldAttributes = ""
	}
	return d.edit(d.head, end, cmp.Or(comments, oldComments)+oldAttributes+rest)
}

// cutComments splits text where its leading comments end.
func cutComments(text string) (comments, rest string) {
	rest = text
	for comment.MatchString(rest) && !attribute.MatchString(rest) {
		rest = rest[len(comment.FindString(rest)):]
	}
	return text[:len(text)-len(rest)], rest
}

func (d Declaration) remove() language.TextEdit {
	if !d.opensLine || !d.closesLine {
		return d.edit(d.head, d.end, "")
	}
	first, next := d.source.At(d.head).Line, d.source.At(d.end).Line+1
	isBlank := func(line int) bool { return strings.TrimSpace(d.source.Line(line)) == "" }
	// One of the blank lines around it goes too.
	if isBlank(first-1) && isBlank(next) {
		if first > 0 {
			first--
		} else {
			next++
		}
	}
	return d.edit(d.lineStart(first), d.lineStart(next), "")
}

// InsertBefore puts text above the declaration and its preamble.
func (d Declaration) InsertBefore(text string) language.TextEdit {
	text = d.indented(text)
	return d.edit(d.head, d.head, text+d.gap(text))
}

// InsertAfter puts text below the declaration.
func (d Declaration) InsertAfter(text string) language.TextEdit {
	at, text := d.end, d.indented(text)
	if d.closesLine {
		at = d.lineEnd()
	}
	return d.edit(at, at, d.gap(text)+text)
}

// gap has a blank line unless both neighbours are one line long.
func (d Declaration) gap(text string) string {
	if strings.ContainsAny(text+d.source.String()[d.head:d.end], "\r\n") {
		return "\n\n" + d.indent
	}
	return "\n" + d.indent
}

// indented fits text to the declaration's depth, whether it came at that depth or at none. The first line is left
// bare, and lines inside a string as they are.
func (d Declaration) indented(text string) string {
	lines := strings.Split(strings.TrimRight(WithLF(text), " \t\n"), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	var code []int
	inString := false
	for i, line := range lines {
		if i > 0 && !inString && strings.TrimSpace(line) != "" {
			code = append(code, i)
		}
		if !preamble.MatchString(strings.TrimSpace(line)) || inString {
			quotes := strings.Count(line, "`") - strings.Count(line, "\\`") + strings.Count(line, `"""`) + strings.Count(line, "'''")
			inString = inString != (quotes%2 == 1)
		}
	}

	given := position.IndentOf(lines[0])
	if given == "" && len(code) > 0 {
		// Text that was copied from the name on has lost only its first indent, which its closing bracket shows.
		if closing := lines[code[len(code)-1]]; strings.IndexAny(closing, "})]") == len(d.indent) && position.IndentOf(closing) == d.indent {
			given = d.indent
		}
	}
	lines[0] = strings.TrimLeft(lines[0], " \t")
	for _, i := range code {
		lines[i] = d.indent + strings.TrimPrefix(lines[i], given)
	}
	return strings.Join(lines, "\n")
}

func (d Declaration) lineStart(line int) int { return d.source.Offset(position.Position{Line: line}) }

// lineEnd is where the declaration's last line ends.
func (d Declaration) lineEnd() int {
	last := d.source.At(d.end).Line
	return d.lineStart(last) + len(d.source.Line(last))
}

func (d Declaration) edit(start, end int, text string) language.TextEdit {
	return language.TextEdit{Range: position.Range{Start: d.source.At(start), End: d.source.At(end)}, Text: text}
}
