package popup

import (
	"context"
	"errors"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskbridge/core/desktop/desktoptest"
)

func startDunst(t *testing.T, markup string) *desktoptest.Desktop {
	desktop := desktoptest.StartDesktop(t)
	desktop.StartNotifier(markup)
	desktop.Use()
	return desktop
}

// standIn leaves one program on the PATH, which writes its arguments to the file returned.
func standIn(t *testing.T, program string) string {
	dir := t.TempDir()
	script := "#!/bin/sh\nprintf '%s\\0' \"$@\" > \"$0.args\"\n"
	if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return filepath.Join(dir, program+".args")
}

func TestDunstShowsTextLiterally(t *testing.T) {
	texts := []string{`"it's" $(id) ` + "`id`", `<b>bold</b> <a href="x">a</a> &amp; ]]>`, "-u critical", `C:\temp\\x`, "构建\n\"@ done"}
	for _, markup := range []string{"full", "no"} {
		t.Run("markup="+markup, func(t *testing.T) {
			desktop := startDunst(t, markup)
			for _, text := range texts {
				if err := Show(t.Context(), text, text); err != nil {
					t.Fatal(err)
				}
			}
			popups := desktop.Popups()
			if len(popups) != len(texts) {
				t.Fatalf("got %q", popups)
			}
			for i, popup := range popups {
				shown := visible(html.UnescapeString(popup.Markup))
				if popup.App != "Deskbridge" || strings.Contains(popup.Markup, "<") || shown != texts[i]+"|"+texts[i] {
					t.Errorf("%q became %q", texts[i], popup)
				}
			}
		})
	}
}

func TestHungDaemonDoesNotHoldTheCaller(t *testing.T) {
	desktop := startDunst(t, "full")
	desktop.Notifier.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := Show(ctx, "lost", ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("while hung: %v", err)
	}
	desktop.Notifier.Thaw()
	if err := Show(t.Context(), "", "back"); err != nil {
		t.Fatal(err)
	}
	if popups := desktop.Popups(); len(popups) != 1 || popups[0].Title != "Deskbridge" || popups[0].Body != "back" {
		t.Errorf("got %q", popups)
	}
}

func TestWithoutADaemon(t *testing.T) {
	startDunst(t, "full").Notifier.Stop()

	t.Setenv("PATH", t.TempDir())
	if Show(t.Context(), "title", "body") == nil {
		t.Error("success, with nothing to show it")
	}
	for program, want := range map[string]string{
		"notify-send": "\u200b-t\x00\u200b--help &lt;b&gt; \\\\n\x00-a\x00Deskbridge\x00",
		"kdialog":     "--title\x00\u200b-t\x00--passivepopup\x00\u200b--help &lt;b&gt; \\\\n\x00",
	} {
		record := standIn(t, program)
		if err := Show(t.Context(), "-t", `--help <b> \n`); err != nil {
			t.Fatal(err)
		}
		if args, _ := os.ReadFile(record); !strings.HasPrefix(string(args), want) {
			t.Errorf("%s got %q", program, args)
		}
	}
}

func TestNoBusIsLaunched(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	for _, program := range []string{"dbus-launch", "notify-send"} {
		for _, address := range []string{"", "autolaunch:", "unix:path=" + filepath.Join(t.TempDir(), "gone")} {
			t.Setenv(busVariable, address)
			record := standIn(t, program)
			if err := Show(t.Context(), "title", "body"); err == nil || !strings.Contains(err.Error(), "session bus") {
				t.Errorf("address %q: %v", address, err)
			}
			if _, err := os.Stat(record); err == nil {
				t.Errorf("address %q: %s was run", address, program)
			}
		}
	}
}

func TestBusIsFoundInTheRuntimeDirectory(t *testing.T) {
	desktop := startDunst(t, "full")
	t.Setenv("XDG_RUNTIME_DIR", filepath.Dir(strings.TrimPrefix(os.Getenv(busVariable), "unix:path=")))
	t.Setenv(busVariable, "")
	if err := Show(t.Context(), "title", "body"); err != nil || len(desktop.Popups()) != 1 {
		t.Errorf("%v, with pop-ups %q", err, desktop.Popups())
	}
}
