package speech

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

type espeak struct{ program, chineseVoice string }

func findEspeak() (systemVoice, error) {
	// espeak-ng's plain "cmn" voice reads its own pinyin as English, tone numbers and all.
	for _, candidate := range []espeak{{"espeak-ng", "cmn-latn-pinyin"}, {"espeak", "zh"}} {
		if _, err := exec.LookPath(candidate.program); err == nil {
			return candidate, nil
		}
	}
	return nil, errors.New("there is no speech engine: install espeak-ng, or start a Kokoro server")
}

func (e espeak) name() string { return e.program }

// split keeps English words from the Chinese voice, which would read them as pinyin.
func (espeak) split(u Utterance) []Utterance {
	if u.Lang == chinese {
		return splitByScript(u)
	}
	return []Utterance{u}
}

func (e espeak) synthesize(ctx context.Context, u Utterance) ([]byte, error) {
	if u.Lang == english {
		return e.read(ctx, "en-us", u)
	}
	wav, err := e.read(ctx, e.chineseVoice, u)
	if lacksVoice(err) {
		// Releases before 1.51 have only this name.
		wav, err = e.read(ctx, "cmn", u)
	}
	if lacksVoice(err) {
		return nil, fmt.Errorf("%s has no Chinese voice: install espeak-ng and espeak-ng-data, or start a Kokoro server", e.program)
	}
	return wav, err
}

func (e espeak) read(ctx context.Context, language string, u Utterance) ([]byte, error) {
	variant := map[string]string{female: "+f3", male: "+m3"}[u.Voice]
	// -b 1 declares UTF-8; -z drops the final pause, which would gape between the runs of mixed text.
	return run(ctx, u.Text+"\n", e.program, "--stdin", "--stdout", "-b", "1", "-z", "-v", language+variant)
}

func lacksVoice(err error) bool {
	return err != nil && strings.Contains(strings.ToLower(err.Error()), "voice")
}
