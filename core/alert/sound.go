package alert

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"deskbridge/core/desktop/audio"
	"deskbridge/core/desktop/speech"
	"deskbridge/sounds"
)

const mutedReason = "the person has muted Deskbridge"

// Volume is the loudness from 0 to 1. It is 0 when muted.
func (d *Desk) Volume() float64 {
	sound := d.settings.Load().Sound
	if sound.Muted {
		return 0
	}
	return sound.Volume / 100
}

// Play starts a sound, and returns once it is playing.
func (d *Desk) Play(ctx context.Context, name sounds.Name) Report {
	const channel = "sound"
	volume := d.Volume()
	if volume == 0 {
		return Report{missed(channel, mutedReason)}
	}
	clip, detail := audio.BuiltIn(name), "played "+string(name)
	if file := d.settings.Load().Sound.Files[name]; file != "" {
		if own, err := d.ownSounds.load(file, d.homeDir); err != nil {
			slog.Warn("cannot use sound.files."+string(name), "error", err)
			detail += fmt.Sprintf(" (the built-in one, because sound.files.%s is unusable: %v)", name, err)
		} else {
			clip = own
		}
	}

	ctx, cancel := context.WithTimeout(ctx, channelTimeout)
	defer cancel()
	playback, err := d.player.Play(ctx, clip, volume)
	if err != nil {
		return Report{missed(channel, err.Error())}
	}
	if playback.Coalesced {
		detail = "merged with the " + string(name) + " sound that is already playing"
	}
	return Report{fired(channel, detail)}
}

// Speak says a text after the ones before it, and returns when it has been said.
func (d *Desk) Speak(ctx context.Context, utterance speech.Utterance) Report {
	const channel = "speech"
	utterance.Volume, utterance.KokoroURL = d.Volume(), d.settings.Load().Speech.KokoroURL
	if utterance.Volume == 0 {
		return Report{missed(channel, mutedReason)}
	}
	spoken, err := d.speaker.Speak(ctx, utterance)
	if err != nil {
		return Report{missed(channel, err.Error())}
	}
	detail := fmt.Sprintf("spoken by %s in %v", spoken.Engine, spoken.Duration.Round(100*time.Millisecond))
	if spoken.Note != "" {
		detail += " (" + spoken.Note + ")"
	}
	return Report{fired(channel, detail)}
}
