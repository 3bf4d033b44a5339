package speech

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// say is the voice of macOS.
type say struct{}

func (say) name() string { return "say" }

func (say) split(u Utterance) []Utterance { return []Utterance{u} }

func (say) synthesize(ctx context.Context, u Utterance) ([]byte, error) {
	voice, err := chooseSayVoice(ctx, u)
	if err != nil {
		return nil, err
	}
	// say seeks in its output, so a pipe will not do.
	dir, err := os.MkdirTemp("", "deskbridge-say-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	output := filepath.Join(dir, "speech.wav")
	args := []string{"-f", "-", "-o", output, "--file-format=WAVE", "--data-format=LEI16@22050"}
	if voice != "" {
		args = append(args, "-v", voice)
	}
	if _, err := run(ctx, u.Text, "say", args...); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// chooseSayVoice returns "" for the voice that the person chose in System Settings.
func chooseSayVoice(ctx context.Context, u Utterance) (string, error) {
	if u.Lang == english && u.Voice == defaultVoice {
		return "", nil
	}
	listing, err := run(ctx, "", "say", "-v", "?")
	if err != nil {
		return "", err
	}
	// A line reads: Eddy (Chinese (China mainland)) zh_CN    # 你好
	installed := regexp.MustCompile(`(?m)^(.+?)\s+`+u.Lang+`[_-]\w+\s+#`).FindAllStringSubmatch(string(listing), -1)
	for _, preferred := range preferredSayVoices(u) {
		for _, match := range installed {
			if name := match[1]; name == preferred || strings.HasPrefix(name, preferred+" (") {
				return name, nil
			}
		}
	}
	switch {
	case u.Lang == english:
		return "", nil
	case len(installed) > 0:
		return installed[0][1], nil
	}
	return "", errors.New("macOS has no Chinese voice: install Tingting in System Settings > Accessibility > Spoken Content > System Voice")
}

// preferredSayVoices goes by name because say's listing gives no gender.
func preferredSayVoices(u Utterance) []string {
	mandarin := []string{"Tingting", "Ting-Ting", "Meijia", "Mei-Jia"}
	switch {
	case u.Lang == chinese && u.Voice == male:
		return append([]string{"Han", "Binbin", "Reed", "Eddy"}, mandarin...)
	case u.Lang == chinese:
		return mandarin
	case u.Voice == male:
		return []string{"Alex", "Daniel", "Tom", "Fred"}
	}
	return []string{"Samantha", "Ava", "Karen", "Victoria"}
}
