package speech

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxTextLength limits an utterance, in characters.
const MaxTextLength = 2000

const (
	defaultVoice = "default"
	female       = "female"
	male         = "male"

	auto    = "auto"
	english = "en"
	chinese = "zh"
)

// An Utterance is something to say, and how.
type Utterance struct {
	Text string
	// Voice is default, female or male. Empty means default.
	Voice string
	// Lang is en, zh or auto, which takes any text with Han characters for Chinese. Empty means auto.
	Lang string
	// Volume runs from 0, which is silent, to 1.
	Volume float64
	// KokoroURL is a server of either form. Empty means the usual loopback addresses.
	KokoroURL string
}

// normalized checks u, settles its voice and language, and makes its text inert.
func (u Utterance) normalized() (Utterance, error) {
	u.Voice, u.Lang = cmp.Or(u.Voice, defaultVoice), cmp.Or(u.Lang, auto)
	switch {
	case u.Voice != defaultVoice && u.Voice != female && u.Voice != male:
		return u, fmt.Errorf("unknown voice %q: use default, female or male", u.Voice)
	case u.Lang != auto && u.Lang != english && u.Lang != chinese:
		return u, fmt.Errorf("unknown language %q: use en, zh or auto", u.Lang)
	case !(u.Volume >= 0 && u.Volume <= 1):
		return u, fmt.Errorf("volume %v is outside 0 to 1", u.Volume)
	case utf8.RuneCountInString(u.Text) > MaxTextLength:
		return u, fmt.Errorf("the text is longer than %d characters", MaxTextLength)
	}
	if u.Text = inert(u.Text); strings.TrimFunc(u.Text, isSilent) == "" {
		return u, errors.New("there is no text to speak")
	}
	if u.Lang == auto {
		u.Lang = english
		if strings.ContainsFunc(u.Text, isHan) {
			u.Lang = chinese
		}
	}
	return u, nil
}

// inert disarms what engines would obey: control characters, and the [[...]] of say and espeak.
func inert(text string) string {
	var out strings.Builder
	var previous rune
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Cf, r):
			// An engine that skips an invisible character would see the brackets around it as a pair.
			continue
		case unicode.IsControl(r) && r != '\n':
			r = ' '
		case r == previous && (r == '[' || r == ']'):
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		previous = r
	}
	return strings.TrimSpace(out.String())
}

func isSilent(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// splitByScript cuts Chinese text into Chinese and English runs. Digits and punctuation stay
// with the run that they follow.
func splitByScript(u Utterance) []Utterance {
	var parts []Utterance
	start, lang := 0, ""
	cut := func(end int) {
		part := u
		part.Text, part.Lang = u.Text[start:end], cmp.Or(lang, u.Lang)
		parts, start = append(parts, part), end
	}
	for i, r := range u.Text {
		if !unicode.IsLetter(r) {
			continue
		}
		next := english
		if isHan(r) {
			next = chinese
		}
		if lang != "" && lang != next {
			cut(i)
		}
		lang = next
	}
	cut(len(u.Text))
	return parts
}
