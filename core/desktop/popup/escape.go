package popup

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"deskbridge/core/text"
)

const (
	zeroWidthSpace  = "\u200b"
	controlPictures = '\u2400'
)

type message struct{ title, body string }

func (m message) mapped(escape func(string) string) message {
	return message{escape(m.title), escape(m.body)}
}

// printable cuts a text to limit characters that every notifier's transport can carry.
func printable(given string, limit int) string {
	return text.Elide(strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\r':
			return -1
		case r == '\t':
			return ' '
		case r < ' ':
			return controlPictures + r
		case unicode.In(r, unicode.Cc, unicode.Noncharacter_Code_Point):
			return unicode.ReplacementChar
		}
		return r
	}, given), limit)
}

// forDaemon escapes for a freedesktop notification daemon, which never reads markup in a title.
func forDaemon(m message, readsMarkup bool) message {
	if readsMarkup {
		// GNOME knows no numeric references, so only these three are used.
		m.body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(m.body)
	}
	// If the daemon refuses, beeep passes the same text to notify-send, with no "--" before it.
	return m.mapped(func(text string) string { return defusePrefix(text, "-") })
}

// forCommands escapes for notify-send and kdialog. Both expand backslashes in the body, and
// kdialog's own pop-up reads markup in the title too.
func forCommands(m message) message {
	m.title = strings.NewReplacer("<", "<"+zeroWidthSpace, "&", "&"+zeroWidthSpace).Replace(m.title)
	m.body = strings.ReplaceAll(m.body, `\`, `\\`)
	return forDaemon(m, true)
}

// forAppleScript removes what Go's %q, with which beeep builds its script, would write as an
// escape that AppleScript lacks. They share only \n, \" and \\.
func forAppleScript(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || strconv.IsPrint(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, text)
}

// forToast escapes for a CDATA section that may lie inside a PowerShell here-string. What is
// active in either leaves the section as a character reference, which is inert in both.
func forToast(text string) string {
	// Windows looks up text with this prefix as a resource name.
	text = defusePrefix(text, "ms-resource:")
	// PowerShell takes typographic quotes for plain ones.
	active := regexp.MustCompile("[]$`\"“”„]+")
	return active.ReplaceAllStringFunc(text, func(run string) string {
		var references strings.Builder
		for _, r := range run {
			fmt.Fprintf(&references, "&#%d;", r)
		}
		return "]]>" + references.String() + "<![CDATA["
	})
}

func defusePrefix(text, prefix string) string {
	if strings.HasPrefix(strings.ToLower(text), prefix) {
		return zeroWidthSpace + text
	}
	return text
}
