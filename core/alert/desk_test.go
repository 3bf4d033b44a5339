package alert_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"deskbridge/core/alert"
	"deskbridge/core/app/apptest"
	"deskbridge/core/config"
	"deskbridge/core/desktop/speech"
	"deskbridge/sounds"
)

const muted = `{"sound": {"muted": true}}`

func settings(t *testing.T, document string) config.Config {
	parsed := config.Default()
	apptest.Must(t, parsed.Apply([]byte(document)))
	return parsed
}

func TestMutedSaysSoAndStillShowsMessages(t *testing.T) {
	for _, document := range []string{muted, `{"sound": {"volume": 0}}`} {
		desk := alert.NewDesk(apptest.NewWindow(""), "", settings(t, document))
		report := append(desk.Play(t.Context(), sounds.Default), desk.Speak(t.Context(), speech.Utterance{Text: "hello"})...)
		_, err := report.Answer()
		apptest.Contains(t, err, "nothing reached the person", "sound: no, the person has muted", "speech: no, the person has muted")
		apptest.Contains(t, desk.Status(), "muted")
		apptest.Contains(t, desk.Show(t.Context(), alert.Message{Text: "hello"}), "editor: shown\npop-up: no, the editor has focus")
	}
}

func TestFloodOfMessages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		window := apptest.NewWindow("")
		desk := alert.NewDesk(window, "", config.Default())
		show := func(from string) alert.Report { return desk.Show(t.Context(), alert.Message{From: from, Text: "done"}) }
		show("0")
		for range 100 {
			apptest.Contains(t, show("0"), "the same message was just shown")
		}
		for n := 1; n < 20; n++ {
			apptest.Contains(t, show(fmt.Sprint(n)), "editor: shown")
		}
		_, err := show("one too many").Answer()
		apptest.Contains(t, err, "over the limit of 2 a second")
		time.Sleep(3 * time.Second)
		apptest.Contains(t, show("0"), "editor: shown")
		if shown := len(window.Messages()); shown != 21 {
			t.Errorf("%d messages were shown", shown)
		}
	})
}

func TestOpenQuestionsAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		window := apptest.NewWindow("")
		desk := alert.NewDesk(window, "", settings(t, muted))
		ask := func() error {
			_, _, err := desk.Ask(t.Context(), alert.Question{})
			return err
		}
		for range 20 {
			apptest.Later(ask)
		}
		synctest.Wait()
		apptest.Contains(t, ask(), "20 questions are waiting")
		(<-window.Questions).Answer("yes")
		synctest.Wait()
		apptest.Later(ask)
		if synctest.Wait(); len(window.Questions) != 20 {
			t.Errorf("%d questions are open", len(window.Questions))
		}
	})
}

func TestPanicOnOneChannelSparesTheOthers(t *testing.T) {
	report := alert.Together(func() alert.Report { panic("oops") }, func() alert.Report { return alert.Report{{Channel: "b", Fired: true, Detail: "shown"}} })
	apptest.Contains(t, report, "hit a bug", "b: shown")
}
