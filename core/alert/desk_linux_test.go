package alert_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"deskbridge/core/alert"
	"deskbridge/core/app/apptest"
	"deskbridge/core/config"
	"deskbridge/core/desktop/desktoptest"
	"deskbridge/sounds"
)

func newDesk(t *testing.T, screen alert.Screen) (desk *alert.Desk, homeDir string) {
	homeDir = t.TempDir()
	desk = alert.NewDesk(screen, homeDir, config.Default())
	t.Cleanup(desk.Close)
	return desk, homeDir
}

func TestOwnFileAtItsVolumeThenTheFallBack(t *testing.T) {
	apptest.Isolate(t)
	speakers := desktoptest.StartSound(t)
	speakers.Use()
	desk, homeDir := newDesk(t, nil)
	t.Setenv("HOME", homeDir)
	file := filepath.Join(homeDir, "my tone.wav")
	hear := func(document, want string) desktoptest.Recording {
		desk.Configure(settings(t, document))
		recorder := speakers.Record()
		apptest.Contains(t, desk.Play(t.Context(), sounds.Error), want)
		return recorder.StopAfterSound()
	}

	apptest.Must(t, os.WriteFile(file, desktoptest.Tone(440, 0.5, 200*time.Millisecond), 0o600))
	loud := hear(`{"sound": {"volume": 100, "files": {"error": "my tone.wav"}}}`, "sound: played error")
	apptest.Must(t, os.WriteFile(file, desktoptest.Tone(880, 0.5, 250*time.Millisecond), 0o600))
	quiet := hear(`{"sound": {"volume": 50, "files": {"error": "\"~/my tone.wav\""}}}`, "sound: played error")
	if math.Abs(loud.Pitch()-440) > 20 || math.Abs(quiet.Pitch()-880) > 20 || quiet.Peak() > 0.6*loud.Peak() {
		t.Errorf("%v Hz at %v, then %v Hz at %v", loud.Pitch(), loud.Peak(), quiet.Pitch(), quiet.Peak())
	}

	apptest.Must(t, os.WriteFile(file, []byte("no sound"), 0o600))
	hear(`{"sound": {"files": {"error": "my tone.wav"}}}`, "the built-in one, because sound.files.error is unusable")

	flood := make([]func() alert.Report, 30)
	for n := range flood {
		flood[n] = func() alert.Report { return desk.Play(t.Context(), sounds.Success) }
	}
	apptest.Contains(t, alert.Together(flood...), "played success", "merged with the success sound")
}

type closedScreen struct{ *apptest.Window }

func (closedScreen) ShowMessage(context.Context, alert.Message) error { return os.ErrClosed }

func TestPopupsWhereTheEditorCannotReachThePerson(t *testing.T) {
	apptest.Isolate(t)
	desktop := desktoptest.StartDesktop(t)
	desktop.StartNotifier("full")
	desktop.Use()
	window := apptest.NewWindow("")
	desk, _ := newDesk(t, window)
	message := func(text string) alert.Message { return alert.Message{From: "box · shop", Text: text} }
	from := func() string { return "box" }

	desk.Show(t.Context(), message("seen in the editor"))
	apptest.Contains(t, desk.Flash(t.Context(), 1, from), "flash: no, the editor already has focus")
	closed, _ := newDesk(t, closedScreen{window})
	apptest.Contains(t, closed.Show(t.Context(), message("closed")), "editor: no, file already closed\npop-up: shown")

	window.HasFocus.Store(false)
	apptest.Contains(t, desk.Show(t.Context(), message("away")), "editor: shown\npop-up: shown")
	apptest.Contains(t, desk.Flash(t.Context(), 1, from), "flash: no, ", "pop-up: shown")
	go func() { (<-window.Questions).Answer("yes") }()
	_, report, _ := desk.Ask(t.Context(), alert.Question{Message: message("well?")})
	apptest.Contains(t, report, "editor: asked\nsound: no, ", "pop-up: shown")

	shown := ""
	for _, popup := range desktop.Popups() {
		shown += popup.Title + ": " + popup.Body + "|"
	}
	if shown != "box · shop: closed|box · shop: away|box: An agent needs your attention.|box · shop: well?|" {
		t.Errorf("got %s", shown)
	}
}

func TestNothingCouldFire(t *testing.T) {
	apptest.Isolate(t)
	desk, _ := newDesk(t, nil)
	report := append(desk.Play(t.Context(), sounds.Default), desk.Show(t.Context(), alert.Message{Text: "hello"})...)
	_, err := append(report, desk.Flash(t.Context(), 1, func() string { return "box" })...).Answer()
	apptest.Contains(t, err, "nothing reached the person", "sound: no, ", "editor: no, none is attached", "pop-up: no, ", "flash: no, no editor")
	_, _, err = desk.Ask(t.Context(), alert.Question{})
	apptest.Contains(t, err, "ask in your reply instead")
}
