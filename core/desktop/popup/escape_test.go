package popup

import (
	"encoding/xml"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	toast "git.sr.ht/~jackmordaunt/go-toast"
	"git.sr.ht/~jackmordaunt/go-toast/tmpl"
	"pgregory.net/rapid"
)

var awkward = []string{`"`, "'", "“", "”", "„", "$(calc)", "$env:PATH", "`n", "]]>", "]", "<![CDATA[", "\n\"@\n", "\r\n", "-u", "--help",
	`\`, `\n`, `C:\new\101`, "\x00", "\x1b[31m", "\x7f", "\u0085", "\xff", "\uffff", "\u00a0", "\u2028", "👩\u200d💻", "<b>x</b>", "&amp;", "&#36;",
	";<![CDATA[]]>&#", "ms-resource:x", "%s", "构建", " "}

// forAllMessages checks a property on the same thousand messages in every run.
func forAllMessages(t *testing.T, check func(m message) error) {
	t.Helper()
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(0, 4, -1)), 0, 8),
		func(parts []string) string { return printable(strings.Join(parts, ""), maxBodyLength) })
	for seed := range 1000 {
		m := message{text.Example(2 * seed), text.Example(2*seed + 1)}
		if err := check(m); err != nil {
			t.Fatalf("%q: %v", m, err)
		}
	}
}

func visible(text string) string { return strings.ReplaceAll(text, zeroWidthSpace, "") }

func TestToastTextSurvivesXMLAndPowerShell(t *testing.T) {
	hereString := regexp.MustCompile(`(?s)@"\n(.*?)[\r\n]["“”„]@`)
	forAllMessages(t, func(m message) error {
		escaped := m.mapped(forToast)
		var document, script strings.Builder
		if err := tmpl.XMLTemplate.Execute(&document, toast.Notification{Title: escaped.title, Body: escaped.body, Audio: toast.Silent}); err != nil {
			return err
		}
		if err := tmpl.ScriptTemplate.Execute(&script, map[string]string{"AppID": appName, "XML": document.String()}); err != nil {
			return err
		}
		if quoted := hereString.FindStringSubmatch(script.String())[1]; quoted != document.String() || strings.ContainsAny(quoted, "$`") {
			return fmt.Errorf("PowerShell would act on %q", quoted)
		}
		var parsed struct {
			Texts []string `xml:"visual>binding>text"`
		}
		if err := xml.Unmarshal([]byte(document.String()), &parsed); err != nil {
			return err
		}
		want := slices.DeleteFunc([]string{m.title, m.body}, func(text string) bool { return text == "" })
		if !slices.EqualFunc(parsed.Texts, want, func(got, want string) bool {
			return visible(got) == visible(want) && !strings.HasPrefix(got, "ms-resource:")
		}) {
			return fmt.Errorf("the toast shows %q", parsed.Texts)
		}
		return nil
	})
}

func TestTextSurvivesGoQuotingReadAsAppleScript(t *testing.T) {
	literal := regexp.MustCompile(`^"((?:[^"\\]|\\["\\n])*)"$`)
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n")
	ink := regexp.MustCompile(`[\pL\pM\pN\pP\pS\n]`)
	forAllMessages(t, func(m message) error {
		quoted := fmt.Sprintf("%q", forAppleScript(m.body))
		match := literal.FindStringSubmatch(quoted)
		if match == nil || !slices.Equal(ink.FindAllString(unescape.Replace(match[1]), -1), ink.FindAllString(m.body, -1)) {
			return fmt.Errorf("AppleScript gets %s", quoted)
		}
		return nil
	})
}

func TestTextSurvivesNotifySendAndKDialog(t *testing.T) {
	forAllMessages(t, func(m message) error {
		got := forCommands(m)
		if strings.HasPrefix(got.title, "-") || strings.HasPrefix(got.body, "-") || strings.Contains(got.title+got.body, "\x00") {
			return fmt.Errorf("%q are not plain arguments", got)
		}
		if strings.ContainsAny(strings.ReplaceAll(got.body, `\\`, ""), `\<>`) || strings.Contains(got.title, "<b") {
			return fmt.Errorf("%q holds an escape or a tag", got)
		}
		shown := message{got.title, html.UnescapeString(strings.ReplaceAll(got.body, `\\`, `\`))}
		if shown.mapped(visible) != m.mapped(visible) {
			return fmt.Errorf("it shows %q", shown)
		}
		return nil
	})
}

func TestPrintable(t *testing.T) {
	if got, want := printable("a\x00\x1b\tb\r\nc\xff\uffff\u0085", 20), "a␀␛ b\nc\ufffd\ufffd\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := printable(strings.Repeat("构", 11), 10); utf8.RuneCountInString(got) != 10 || !strings.HasSuffix(got, "构…") {
		t.Errorf("cut to %q", got)
	}
}
