package attention

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskbridge/core/desktop/desktoptest"
)

// A screen holds plain X windows that claim, as an editor's would, to belong to our parent.
type screen struct {
	*x11
	*desktoptest.Desktop
	t *testing.T
}

func startScreen(t *testing.T) screen {
	desktop := desktoptest.StartDesktop(t)
	desktop.Use()
	connection, err := openDesktop()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(connection.close)
	return screen{connection.(*x11), desktop, t}
}

// open returns once the new window has focus.
func (s screen) open(title string, pid int) xproto.Window {
	window, err := xproto.NewWindowId(s.conn)
	if err != nil {
		s.t.Fatal(err)
	}
	owner := make([]byte, 4)
	xgb.Put32(owner, uint32(pid))
	xproto.CreateWindow(s.conn, 0, window, s.root, 0, 0, 100, 100, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	xproto.ChangeProperty(s.conn, xproto.PropModeReplace, window, s.atoms[legacyTitle], xproto.AtomString, 8, uint32(len(title)), []byte(title))
	xproto.ChangeProperty(s.conn, xproto.PropModeReplace, window, s.atoms[ownerPID], xproto.AtomCardinal, 32, 1, owner)
	xproto.MapWindow(s.conn, window)
	desktoptest.Eventually(s.t, title+" to gain focus", func() bool { return s.word(s.root, activeWindow) == uint32(window) })
	return window
}

func (s screen) wantFlagged(want ...xproto.Window) {
	s.t.Helper()
	var got []xproto.Window
	for _, id := range s.words(s.root, clientList) {
		if slices.Contains(s.words(xproto.Window(id), windowState), uint32(s.atoms[demandsAttention])) {
			got = append(got, xproto.Window(id))
		}
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("windows %v are flagged, want %v", got, want)
	}
}

func TestFlagsOnlyOurWindowAndOnlyWithoutFocus(t *testing.T) {
	s := startScreen(t)
	s.open("a.go - shop - "+code, os.Getpid())
	target := s.open("a.go - shop - "+code, os.Getppid())
	var window Window
	if err := window.Flash(t.Context(), shop, 5); !errors.Is(err, ErrFocused) {
		t.Errorf("with focus: %v", err)
	}
	s.open("a.go - shop-admin - "+code, os.Getppid())
	if err := window.Flash(t.Context(), shop, 5); err != nil {
		t.Fatal(err)
	}
	s.wantFlagged(target)
}

func TestTwinsAreToldApartOnlyByFocus(t *testing.T) {
	s := startScreen(t)
	var noted, unnoted Window
	other := s.open("shop - "+code, os.Getppid())
	target := s.open("shop - "+code, os.Getppid())
	noted.NoteFocused(shop)
	s.open("Mail", os.Getpid())
	noted.NoteFocused(shop)

	if unnoted.Flash(t.Context(), shop, 5) == nil {
		t.Error("it guessed")
	}
	s.wantFlagged()
	if err := noted.Flash(t.Context(), shop, 5); err != nil {
		t.Fatal(err)
	}
	s.wantFlagged(target)

	xproto.DestroyWindow(s.conn, target)
	desktoptest.Eventually(t, "the window to close", func() bool { return len(s.words(s.root, clientList)) == 2 })
	if err := noted.Flash(t.Context(), shop, 5); err != nil {
		t.Fatal(err)
	}
	s.wantFlagged(other)
}

func TestHintThatTheWindowManagerIgnoresIsAnError(t *testing.T) {
	s := startScreen(t)
	s.open("shop - "+code, os.Getppid())
	s.open("Mail", os.Getpid())
	s.WindowManager.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := new(Window).Flash(ctx, shop, 5); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestNoDisplayIsUnsupported(t *testing.T) {
	for _, display := range []string{"", t.TempDir() + "/gone:0"} {
		t.Setenv("DISPLAY", display)
		if err := new(Window).Flash(t.Context(), shop, 5); !errors.Is(err, ErrUnsupported) {
			t.Errorf("DISPLAY=%s: %v", display, err)
		}
	}
}
