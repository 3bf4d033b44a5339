// Package speech reads text aloud, with a Kokoro server if there is one and the system's voice otherwise.
package speech

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"deskbridge/core/desktop/audio"
)

// A Result tells how an utterance was spoken.
type Result struct {
	// Engine is Kokoro, espeak-ng, espeak, say or System.Speech.
	Engine   string
	Duration time.Duration
	// Note tells what did not go as asked, such as why a Kokoro server was passed over.
	Note string
}

// A Speaker speaks one utterance at a time, in the order of arrival.
type Speaker struct {
	player    *audio.Player
	usualURLs []string
	queue     queue
}

// New returns a Speaker that plays through player.
func New(player *audio.Player) *Speaker {
	return &Speaker{
		player:    player,
		usualURLs: []string{"http://127.0.0.1:19849", "http://127.0.0.1:8880"},
	}
}

// Speak returns when u has been spoken. Ending ctx stops the speech, except on a Kokoro
// server that plays the sound itself.
func (s *Speaker) Speak(ctx context.Context, u Utterance) (Result, error) {
	u, err := u.normalized()
	if err != nil {
		return Result{}, err
	}
	leave, err := s.queue.await(ctx)
	if err != nil {
		return Result{}, err
	}
	defer leave()

	result, err := s.speakWithBestEngine(ctx, u)
	if err != nil && ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return result, err
}

func (s *Speaker) speakWithBestEngine(ctx context.Context, u Utterance) (Result, error) {
	urls := s.usualURLs
	if u.KokoroURL != "" {
		urls = []string{u.KokoroURL}
	}
	var notes []string
	for _, url := range urls {
		result, clip, err := askKokoro(ctx, url, u)
		if err == nil {
			if clip != nil {
				err = s.play(ctx, clip, u.Volume)
			}
			return result.withNotes(notes), err
		}
		if u.KokoroURL != "" || !errors.Is(err, errNothingListens) {
			notes = append(notes, fmt.Sprintf("Kokoro was not used: %v", err))
		}
	}
	result, err := s.speakWithSystemVoice(ctx, u)
	result = result.withNotes(notes)
	if err != nil && result.Note != "" {
		err = fmt.Errorf("%w (%s)", err, result.Note)
	}
	return result, err
}

func (s *Speaker) speakWithSystemVoice(ctx context.Context, u Utterance) (Result, error) {
	voice, err := systemVoiceFor(runtime.GOOS)
	if err != nil {
		return Result{}, err
	}
	result := Result{Engine: voice.name()}
	for _, part := range voice.split(u) {
		wav, err := voice.synthesize(ctx, part)
		if err != nil {
			return Result{}, err
		}
		clip, err := audio.Decode(wav)
		if err != nil {
			return Result{}, fmt.Errorf("%s gave no speech: %w", voice.name(), err)
		}
		if err := s.play(ctx, clip, u.Volume); err != nil {
			return Result{}, err
		}
		result.Duration += clip.Duration()
	}
	return result, nil
}

func (s *Speaker) play(ctx context.Context, clip *audio.Clip, volume float64) error {
	playback, err := s.player.Play(ctx, clip, volume)
	if err != nil {
		return err
	}
	return playback.Wait(ctx)
}

func (r Result) withNotes(notes []string) Result {
	if r.Note != "" {
		notes = append(notes, r.Note)
	}
	r.Note = strings.Join(notes, "; ")
	return r
}
