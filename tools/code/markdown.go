package code

import (
	"fmt"
	"regexp"
	"strings"

	"deskbridge/core/text"
)

const (
	maxDocLineLength = 600
	maxDocLength     = 3000
)

var (
	markdownLink = regexp.MustCompile(`!?\[((?:\\.|[^\[\]\\])*)\]\((?:command|file|vscode-remote|data|https://pkg\.go\.dev)[^)]*\)`)
	// markdownMarks are inline code, which stays, and the escapes and the emphasis on a tag, which go.
	markdownMarks = regexp.MustCompile("(`[^`]*`)|\\\\([[:punct:]])|\\*(@\\w+)\\*")
)

// plainText keeps the words and the code of a server's Markdown, and drops what only an editor can use.
func plainText(markdown string) string {
	var lines []string
	inCode, length := false, 0
	for line := range strings.Lines(markdown) {
		line = strings.TrimRight(line, " \t\r\n")
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
			continue
		}
		if line == "" || !inCode && (line == "---" || strings.Contains(line, " on pkg.go.dev](")) {
			continue
		}
		if !inCode {
			line = markdownMarks.ReplaceAllString(markdownLink.ReplaceAllString(line, "$1"), "$1$2$3")
		}
		lines = append(lines, text.Elide(line, maxDocLineLength))
	}
	for i, line := range lines {
		if length += len(line); length > maxDocLength {
			lines = append(lines[:i], fmt.Sprintf("[%d of %d lines. go_to_definition shows where the rest is.]", i, len(lines)))
			break
		}
	}
	return strings.Join(lines, "\n")
}
