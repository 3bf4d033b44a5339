package audio

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbridge/core/desktop/desktoptest"
	"deskbridge/sounds"
)

func startPlayer(t *testing.T) (*Player, *desktoptest.SoundServer) {
	server := desktoptest.StartSound(t)
	server.Use()
	player := new(Player)
	t.Cleanup(player.Close)
	return player, server
}

func tone(t *testing.T, hertz float64, length time.Duration) *Clip {
	return decode(t, desktoptest.Tone(hertz, 0.2, length))
}

func start(t *testing.T, player *Player, clip *Clip, volume float64) *Playback {
	t.Helper()
	playback, err := player.Play(t.Context(), clip, volume)
	if err != nil {
		t.Fatal(err)
	}
	return playback
}

func finish(t *testing.T, playbacks ...*Playback) {
	t.Helper()
	for _, playback := range playbacks {
		if err := playback.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func awaitStreams(t *testing.T, server *desktoptest.SoundServer, want int) {
	t.Helper()
	desktoptest.Eventually(t, "the number of streams to settle", func() bool {
		return strings.Count(server.Run("pactl", "list", "short", "sink-inputs"), "\n") == want
	})
}

func cancelled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestEverySampleReachesTheSink(t *testing.T) {
	player, server := startPlayer(t)
	for name, clip := range map[string]*Clip{
		"built in":                        BuiltIn(sounds.Success),
		"shorter than one piece":          tone(t, 1000, 10*time.Millisecond),
		"longer than the server's buffer": tone(t, 440, serverBuffer+300*time.Millisecond),
	} {
		recorder := server.Record()
		finish(t, start(t, player, clip, 1))
		if got, want := recorder.Stop(), desktoptest.FromPCM(clip.pcm).Trimmed(); !slices.Equal(got, want) {
			t.Errorf("%s: the %d samples recorded are not the %d played", name, len(got), len(want))
		}
	}
	desktoptest.Eventually(t, "the idle player to disconnect", func() bool {
		return !strings.Contains(server.Run("pactl", "list", "clients"), "Deskbridge")
	})
}

func TestStereoAtAnotherRateKeepsItsPitchAndObeysVolume(t *testing.T) {
	player, server := startPlayer(t)
	for _, volume := range []float64{1, 0.25, 0} {
		recorder := server.Record()
		finish(t, start(t, player, decode(t, testFile(t, "tone.flac")), volume))
		heard := recorder.Stop()
		if level := heard.Level(440); math.Abs(level-0.5*volume) > 0.02 || (volume > 0 && heard.Pitch() != 440) {
			t.Errorf("volume %v: %v Hz at %.3f", volume, heard.Pitch(), level)
		}
	}
}

func TestOverlappingSoundsAreMixed(t *testing.T) {
	player, server := startPlayer(t)
	recorder := server.Record()
	start(t, player, tone(t, 400, 20*time.Second), 1)
	finish(t, start(t, player, tone(t, 1000, 300*time.Millisecond), 1))
	for window := range slices.Chunk(recorder.Stop(), desktoptest.SampleRate/10) {
		if window.Level(400) > 0.19 && window.Level(1000) > 0.19 {
			return
		}
	}
	t.Error("the two tones were never heard together")
}

func TestFloodIsCoalescedAndLeavesRoomForAnotherSound(t *testing.T) {
	player, server := startPlayer(t)
	flooding, other := tone(t, 400, 20*time.Second), tone(t, 1000, 300*time.Millisecond)
	recorder := server.Record()
	var voices atomic.Int32
	var flood errgroup.Group
	for i := range 200 {
		flood.Go(func() error {
			time.Sleep(time.Duration(i) * 4 * time.Millisecond)
			playback, err := player.Play(t.Context(), flooding, 1)
			if err == nil && !playback.Coalesced {
				voices.Add(1)
			}
			return err
		})
	}
	if err := flood.Wait(); err != nil {
		t.Fatal(err)
	}
	if n := voices.Load(); n < 1 || n > maxVoicesPerSound {
		t.Errorf("the flood took %d voices", n)
	}
	awaitStreams(t, server, int(voices.Load()))
	playback := start(t, player, other, 1)
	finish(t, playback)
	heard := recorder.Stop()
	if seconds := heard.Level(1000) / 0.2 * heard.Duration().Seconds(); playback.Coalesced || math.Abs(seconds-0.3) > 0.02 {
		t.Errorf("the other sound was heard for %.2f s; coalesced: %v", seconds, playback.Coalesced)
	}
}

func TestWhichSoundsShareAVoice(t *testing.T) {
	playing := &voice{clip: BuiltIn(sounds.Error), volume: 0.5}
	for _, c := range []struct {
		name   string
		clip   *Clip
		volume float64
		age    time.Duration
		shares bool
	}{
		{"the same file decoded again", decode(t, sounds.WAV(sounds.Error)), 0.5, -time.Hour, true},
		{"louder", playing.clip, 1, -time.Hour, false},
		{"later", playing.clip, 0.5, coalesceWindow, false},
		{"another sound", BuiltIn(sounds.Success), 0.5, -time.Hour, false},
	} {
		playing.requested = time.Now().Add(-c.age)
		player := Player{voices: []*voice{playing}}
		if shares := player.voiceToShare(c.clip, c.volume) != nil; shares != c.shares {
			t.Errorf("%s: shares is %v", c.name, shares)
		}
	}
}

func TestVoicesAreCapped(t *testing.T) {
	player, _ := startPlayer(t)
	long := tone(t, 400, 30*time.Second)
	distinct := func(i int) *Clip { return &Clip{long.rate, 1, long.pcm[i*bytesPerSample:]} }
	for i := range maxVoices {
		start(t, player, distinct(i), 0)
	}
	_, err := player.Play(t.Context(), distinct(maxVoices), 0)
	wantError(t, err, "playing already")
}

func TestSoundStopsWhenItsLastListenerCancels(t *testing.T) {
	player, server := startPlayer(t)
	long := tone(t, 400, time.Minute)
	playbacks := []*Playback{start(t, player, long, 1)}
	for !playbacks[len(playbacks)-1].Coalesced {
		playbacks = append(playbacks, start(t, player, long, 1))
	}
	for i, playback := range playbacks {
		if i == len(playbacks)-1 {
			awaitStreams(t, server, 1)
		}
		if err := playback.Wait(cancelled()); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	awaitStreams(t, server, 0)
}

func TestSoundOutlivesTheContextOfPlay(t *testing.T) {
	player, server := startPlayer(t)
	recorder := server.Record()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := player.Play(ctx, tone(t, 400, 300*time.Millisecond), 1)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	if heard := recorder.StopAfterSound().Duration(); heard < 299*time.Millisecond {
		t.Errorf("heard %v", heard)
	}
}

func TestCloseStopsAndRefusesSounds(t *testing.T) {
	player, server := startPlayer(t)
	playback := start(t, player, tone(t, 400, time.Minute), 1)
	player.Close()
	_, err := player.Play(t.Context(), BuiltIn(sounds.Default), 1)
	if waitErr := playback.Wait(t.Context()); !errors.Is(waitErr, ErrClosed) || !errors.Is(err, ErrClosed) {
		t.Errorf("Wait gave %v and Play gave %v", waitErr, err)
	}
	awaitStreams(t, server, 0)
}

func TestPlaysAgainAfterTheServerRestarts(t *testing.T) {
	player, server := startPlayer(t)
	interrupted := start(t, player, tone(t, 400, time.Minute), 1)
	server.Stop()
	wantError(t, interrupted.Wait(t.Context()), "did not play")
	_, err := player.Play(t.Context(), BuiltIn(sounds.Default), 1)
	wantError(t, err, "cannot reach a sound server")

	server.Restart()
	recorder := server.Record()
	finish(t, start(t, player, BuiltIn(sounds.Default), 1))
	if pitch := recorder.Stop().Pitch(); pitch != 880 {
		t.Errorf("heard %v Hz", pitch)
	}
}

func TestHungServerIsAnError(t *testing.T) {
	player, server := startPlayer(t)
	server.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := player.Play(ctx, BuiltIn(sounds.Default), 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with a deadline: %v", err)
	}
	_, err := player.Play(t.Context(), BuiltIn(sounds.Default), 1)
	wantError(t, err, "did not answer")
}

func TestServerWithoutAnOutputIsAnError(t *testing.T) {
	player, server := startPlayer(t)
	server.Run("pactl", "unload-module", "module-null-sink")
	_, err := player.Play(t.Context(), BuiltIn(sounds.Default), 1)
	wantError(t, err, "no output device")
}

func TestPlayRefusesBadArguments(t *testing.T) {
	player, _ := startPlayer(t)
	for _, volume := range []float64{-0.1, 1.1, math.NaN()} {
		_, err := player.Play(t.Context(), BuiltIn(sounds.Default), volume)
		wantError(t, err, "outside 0 to 1")
	}
	_, err := player.Play(t.Context(), nil, 1)
	wantError(t, err, "no sound")
}
