package speech

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"deskbridge/core/desktop/audio"
)

const (
	kokoroEngine = "Kokoro"

	selfPlayingRoute = "/speak_and_play"
	openAIRoute      = "/v1/audio/speech"
)

// askKokoro returns the speech as a clip, or no clip if the server has played it.
func askKokoro(ctx context.Context, address string, u Utterance) (Result, *audio.Clip, error) {
	server, err := parseKokoroURL(address)
	if err != nil {
		return Result{}, nil, err
	}
	var result Result
	var clip *audio.Clip
	route, err := server.findRoute(ctx)
	switch route {
	case selfPlayingRoute:
		result, err = server.speakAndPlay(ctx, u)
	case openAIRoute:
		if clip, err = server.synthesize(ctx, u); err == nil {
			result = Result{Engine: kokoroEngine, Duration: clip.Duration()}
		}
	}
	if err != nil {
		return Result{}, nil, fmt.Errorf("%s: %w", server.base.Host, err)
	}
	return result, clip, nil
}

func (k kokoroServer) synthesize(ctx context.Context, u Utterance) (*audio.Clip, error) {
	ctx, cancel := context.WithTimeout(ctx, synthesisTimeout)
	defer cancel()
	wav, err := k.post(ctx, openAIRoute, map[string]string{"model": "kokoro", "input": u.Text, "voice": kokoroVoice(u), "response_format": "wav"})
	if err != nil {
		return nil, err
	}
	return audio.Decode(wav)
}

func (k kokoroServer) speakAndPlay(ctx context.Context, u Utterance) (Result, error) {
	if u.Volume == 0 {
		return Result{}, errors.New("it plays the sound itself and cannot be silenced")
	}
	request := map[string]string{"text": u.Text, "lang": u.Lang}
	if u.Voice != defaultVoice {
		request["voice"] = kokoroVoice(u)
	}
	// The server may answer only after it has spoken, which takes under half a second a byte.
	postCtx, cancel := context.WithTimeout(ctx, synthesisTimeout+time.Duration(len(u.Text))*time.Second/2)
	defer cancel()
	sent := time.Now()
	body, err := k.post(postCtx, selfPlayingRoute, request)
	if err != nil {
		return Result{}, err
	}
	duration, ok := spokenDuration(body)
	if !ok {
		return Result{}, errors.New("its answer has no duration_ms")
	}
	// An answer that came sooner than the speech lasts was sent as the speech began.
	if time.Since(sent) < duration {
		select {
		case <-time.After(duration):
		case <-ctx.Done():
			return Result{}, ctx.Err()
		}
	}
	result := Result{Engine: kokoroEngine, Duration: duration}
	if u.Volume < 1 {
		result.Note = "the Kokoro server played it at its own volume"
	}
	return result, nil
}

func spokenDuration(body []byte) (time.Duration, bool) {
	var answer struct {
		Milliseconds *float64 `json:"duration_ms"`
	}
	if json.Unmarshal(body, &answer) != nil || answer.Milliseconds == nil {
		return 0, false
	}
	nanoseconds := *answer.Milliseconds * float64(time.Millisecond)
	return time.Duration(min(max(nanoseconds, 0), float64(audio.MaxDuration))), true
}

func kokoroVoice(u Utterance) string {
	switch {
	case u.Lang == chinese && u.Voice == male:
		return "zm_yunxi"
	case u.Lang == chinese:
		return "zf_xiaoxiao"
	case u.Voice == male:
		return "am_michael"
	}
	return "af_heart"
}
