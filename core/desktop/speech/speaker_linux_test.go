package speech

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"deskbridge/core/desktop/audio"
	"deskbridge/core/desktop/desktoptest"
)

// startSpeaker returns a speaker that looks for Kokoro only at the given addresses.
func startSpeaker(t *testing.T, usualURLs ...string) (*Speaker, *desktoptest.SoundServer) {
	server := desktoptest.StartSound(t)
	server.Use()
	player := new(audio.Player)
	t.Cleanup(player.Close)
	speaker := New(player)
	speaker.usualURLs = usualURLs
	return speaker, server
}

func speak(t *testing.T, speaker *Speaker, u Utterance) Result {
	t.Helper()
	result, err := speaker.Speak(t.Context(), u)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEspeakIsHeard(t *testing.T) {
	speaker, server := startSpeaker(t)
	for _, text := range []string{"Build done", "构建完成", "测试 passed 了"} {
		recorder := server.Record()
		result := speak(t, speaker, Utterance{Text: text, Volume: 1})
		heard := recorder.Stop()
		if result.Engine != "espeak-ng" || result.Note != "" || result.Duration < 400*time.Millisecond ||
			heard.Peak() < 0.1 || heard.Duration() < result.Duration*2/3 {
			t.Errorf("%s: %+v; heard %v, peaking at %.2f", text, result, heard.Duration(), heard.Peak())
		}
	}
}

func TestVolumeAppliesToSpeech(t *testing.T) {
	speaker, server := startSpeaker(t)
	peakAt := func(volume float64) float64 {
		recorder := server.Record()
		speak(t, speaker, Utterance{Text: "Go", Volume: volume})
		return recorder.Stop().Peak()
	}
	if ratio := peakAt(0.25) / peakAt(1); !(math.Abs(ratio-0.25) < 0.02) {
		t.Errorf("a quarter of the volume gave %.2f of the peak", ratio)
	}
}

func TestCancellationStopsSpeechAndFreesTheTurn(t *testing.T) {
	speaker, server := startSpeaker(t)
	streams := func() string { return server.Run("pactl", "list", "short", "sink-inputs") }
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := speaker.Speak(ctx, Utterance{Text: strings.Repeat("This goes on. ", 50), Volume: 1})
		done <- err
	}()
	desktoptest.Eventually(t, "speech to begin", func() bool { return streams() != "" })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	desktoptest.Eventually(t, "speech to stop", func() bool { return streams() == "" })
	speak(t, speaker, Utterance{Text: "Go", Volume: 1})
}

func TestSpeechWithoutASoundServerIsAnError(t *testing.T) {
	speaker, server := startSpeaker(t)
	server.Stop()
	_, err := speaker.Speak(t.Context(), Utterance{Text: "Go", Volume: 1})
	wantError(t, err, "sound server")
}
