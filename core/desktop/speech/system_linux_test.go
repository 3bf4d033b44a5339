package speech

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// say and PowerShell are stand-ins here: these tests show how they are called, not that they speak.

const awkwardText = "-v $(id) `id` \"it's\" <break/> 你好"

// standIn leaves one program on the PATH and returns readers of its last arguments and input.
func standIn(t *testing.T, program, script string) (args, stdin func() string) {
	path := filepath.Join(t.TempDir(), program)
	script = "#!/bin/sh\nprintf '%s|' \"$@\" > \"$0.args\"\n/bin/cat > \"$0.stdin\"\n" + script
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(path))
	reader := func(suffix string) func() string {
		return func() string {
			content, _ := os.ReadFile(path + suffix)
			return string(content)
		}
	}
	return reader(".args"), reader(".stdin")
}

func synthesizeOn(t *testing.T, goos string, u Utterance) ([]byte, error) {
	t.Helper()
	u, err := u.normalized()
	if err != nil {
		t.Fatal(err)
	}
	voice, err := systemVoiceFor(goos)
	if err != nil {
		return nil, err
	}
	return voice.synthesize(t.Context(), u)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func sayScript(voices string) string {
	return `if [ "$2" = '?' ]; then printf '` + voices + `'; else printf WAV > "$4"; fi`
}

func TestSayGetsTextOnStdinAndAnInstalledVoice(t *testing.T) {
	args, stdin := standIn(t, "say", sayScript(`Daniel              en_GB    # Hello
Eddy (English (US)) en_US    # Hello
Eddy (Chinese (China mainland)) zh_CN    # 你好
Samantha            en_US    # Hello
Sinji               zh_HK    # 你好
Tingting            zh_CN    # 你好`))
	for u, want := range map[Utterance]string{
		{Lang: english}:                "LEI16@22050|",
		{Lang: english, Voice: male}:   "|-v|Daniel|",
		{Lang: english, Voice: female}: "|-v|Samantha|",
		{Lang: auto}:                   "|-v|Tingting|",
		{Lang: chinese, Voice: male}:   "|-v|Eddy (Chinese (China mainland))|",
	} {
		u.Text = awkwardText
		wav, err := synthesizeOn(t, "darwin", u)
		if err != nil || string(wav) != "WAV" || stdin() != awkwardText || !strings.HasSuffix(args(), want) || strings.Contains(args(), "$(id)") {
			t.Errorf("%v: %q, %v, from arguments %q and input %q", u, wav, err, args(), stdin())
		}
	}
}

func TestPowerShellGetsTextOnStdinOnly(t *testing.T) {
	args, stdin := standIn(t, "powershell.exe", "printf WAV")
	wav, err := synthesizeOn(t, "windows", Utterance{Text: awkwardText, Voice: female})
	if err != nil || string(wav) != "WAV" || stdin() != awkwardText {
		t.Errorf("%q, %v, from input %q", wav, err, stdin())
	}
	if !strings.Contains(args(), "$lang = 'zh'; $gender = 'female'") || strings.ContainsAny(args(), "\"\n你") {
		t.Errorf("arguments %q", args())
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	for _, c := range []struct{ goos, program, script, want string }{
		{"linux", "other", "", "install espeak-ng"},
		{"linux", "espeak-ng", "echo 'Error: The specified espeak-ng voice does not exist.' >&2; exit 1", "espeak-ng-data"},
		{"linux", "espeak", "echo broken >&2; exit 1", "espeak failed: exit status 1: broken"},
		{"darwin", "say", sayScript("Samantha en_US # Hello"), "install Tingting"},
		{"windows", "powershell.exe", "exit 3", "Add voices"},
		{"windows", "other", "", "Windows PowerShell"},
	} {
		standIn(t, c.program, c.script)
		_, err := synthesizeOn(t, c.goos, Utterance{Text: "你好"})
		wantError(t, err, c.want)
	}
}

func espeakSays(t *testing.T, u Utterance) []byte {
	t.Helper()
	wav, err := synthesizeOn(t, "linux", u)
	if err != nil {
		t.Fatal(err)
	}
	return wav
}

func TestEspeakReadsCommandsAloud(t *testing.T) {
	plain := espeakSays(t, Utterance{Text: "hello"})
	// Obeyed, each of these would be no longer than the one word.
	for _, text := range []string{"[[h@l'oU]]", `<mark name="some long name"/>hello`, "\x01450Shello", "--version hello"} {
		if got := espeakSays(t, Utterance{Text: text}); len(got) < len(plain)*5/4 {
			t.Errorf("%q gave %d bytes, against %d for the word", text, len(got), len(plain))
		}
	}
}

func TestEspeakVoicesDiffer(t *testing.T) {
	for _, text := range []string{"hello", "你好"} {
		if bytes.Equal(espeakSays(t, Utterance{Text: text, Voice: female}), espeakSays(t, Utterance{Text: text, Voice: male})) {
			t.Errorf("%s sounds the same in both voices", text)
		}
	}
}

func TestEspeakSpeaksMandarinRatherThanSpellingIt(t *testing.T) {
	voice, err := findEspeak()
	if err != nil {
		t.Fatal(err)
	}
	phonemes, err := run(t.Context(), "你好", voice.name(), "-q", "-x", "-v", voice.(espeak).chineseVoice)
	if err != nil || len(phonemes) == 0 || bytes.Contains(phonemes, []byte("(en)")) {
		t.Errorf("phonemes %q, %v", phonemes, err)
	}
}
