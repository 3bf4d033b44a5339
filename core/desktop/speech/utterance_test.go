package speech

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestBadUtterancesAreRefused(t *testing.T) {
	for want, u := range map[string]Utterance{
		"no text":          {Text: " \x00\n\u200b"},
		"no text to":       {Text: "... 。"},
		"longer than":      {Text: strings.Repeat("a", MaxTextLength+1)},
		"unknown voice":    {Text: "a", Voice: "'; calc; '"},
		"unknown language": {Text: "a", Lang: "fr"},
		"outside 0 to 1":   {Text: "a", Volume: math.NaN()},
	} {
		if _, err := u.normalized(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLanguageFollowsScriptUnlessGiven(t *testing.T) {
	for u, want := range map[Utterance]string{
		{Text: "Build done"}:              english,
		{Text: "Build 完成", Lang: auto}:    chinese,
		{Text: "Build 完成", Lang: english}: english,
		{Text: "42", Lang: chinese}:       chinese,
	} {
		if got, _ := u.normalized(); got.Lang != want {
			t.Errorf("%v is in %q", u, got.Lang)
		}
	}
}

func TestEngineCommandsAreDisarmed(t *testing.T) {
	for text, want := range map[string]string{
		"[[volm 0]] a[0]": "[ [volm 0] ] a[0]",
		"[[[":             "[ [ [",
		"[\u00ad[x":       "[ [x",
		"a\x0110Sb\nc":    "a 10Sb\nc",
	} {
		if got := inert(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSplitByScript(t *testing.T) {
	for text, want := range map[string][]string{
		"3 个 unit tests, 失败了。": {"zh:3 个 ", "en:unit tests, ", "zh:失败了。"},
		"42":                   {"zh:42"},
	} {
		var got []string
		for _, part := range splitByScript(Utterance{Text: text, Lang: chinese}) {
			got = append(got, part.Lang+":"+part.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
