// Package attention flags the editor's window in the taskbar.
package attention

import (
	"context"
	"errors"
	"time"

	"deskbridge/core/desktop/internal/blocking"
)

const timeout = 3 * time.Second

var (
	// ErrUnsupported means that this desktop lets no program flag another's window:
	// macOS, Wayland, or no display at all.
	ErrUnsupported = errors.New("this desktop cannot flash the editor's window")
	// ErrFocused means that the window has focus, so there is nothing to flag.
	ErrFocused = errors.New("the editor's window has focus already")
)

// A Hint is what the editor's default window title says about one window.
type Hint struct {
	// AppName is such as "Visual Studio Code".
	AppName string
	// Workspace is such as "shop [SSH: box]", or empty.
	Workspace string
}

// A Window stands for the editor window that started this process. The zero value is ready to use.
type Window struct {
	gate       blocking.Gate
	remembered topLevel // guarded by gate
}

// A desktop is a connection to the window system.
type desktop interface {
	survey() (scene, error)
	flash(ctx context.Context, id windowID, count int) error
	close()
}

// NoteFocused remembers the foreground window if it can be the editor's. Call it when the
// editor reports gaining focus: nothing else tells apart windows with the same title.
func (w *Window) NoteFocused(hint Hint) {
	// A failure only leaves Flash to go by the title.
	_ = w.onDesktop(context.Background(), func(_ context.Context, _ desktop, s scene) error {
		if window, ok := s.focusedEditor(hint); ok {
			w.remembered = window
		}
		return nil
	})
}

// Flash asks for the person's attention. Windows blinks count times; X11 leaves that to the
// window manager. If several windows could be the editor's, it fails and flags none.
func (w *Window) Flash(ctx context.Context, hint Hint, count int) error {
	return w.onDesktop(ctx, func(ctx context.Context, d desktop, s scene) error {
		window, err := s.editor(hint, w.remembered)
		if err != nil {
			return err
		}
		if window.id == s.foreground {
			return ErrFocused
		}
		return d.flash(ctx, window.id, max(count, 1))
	})
}

func (w *Window) onDesktop(ctx context.Context, use func(context.Context, desktop, scene) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errors.New("the window manager did not respond"))
	defer cancel()
	return w.gate.Do(ctx, func() error {
		d, err := openDesktop()
		if err != nil {
			return err
		}
		defer d.close()
		s, err := d.survey()
		if err != nil {
			return err
		}
		return use(ctx, d, s)
	})
}
