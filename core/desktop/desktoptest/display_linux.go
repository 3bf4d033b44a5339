package desktoptest

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// A Desktop is an X display with the openbox window manager.
type Desktop struct {
	sandbox
	WindowManager *Process
	// Notifier is dunst, after StartNotifier.
	Notifier *Process
}

// StartDesktop starts a display. Its session bus does not exist until StartNotifier.
func StartDesktop(t testing.TB) *Desktop {
	t.Helper()
	d := &Desktop{sandbox: newSandbox(t)}
	var display buffer
	d.start(&display, "Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset", "-extension", "GLX")
	Eventually(t, "Xvfb to choose a display", func() bool { return bytes.HasSuffix(display.bytes(), []byte("\n")) })
	d.address = []string{"DISPLAY=:" + strings.TrimSpace(string(display.bytes())), "WAYLAND_DISPLAY=",
		"XAUTHORITY=" + d.path("no-authority"), "DBUS_SESSION_BUS_ADDRESS=" + d.busAddress()}
	// openbox loses windows that appear between its announcing itself and running this command.
	d.WindowManager = d.start(nil, "openbox", "--sm-disable", "--startup", "touch "+d.path("openbox-ready"))
	Eventually(t, "openbox", func() bool {
		_, err := os.Stat(d.path("openbox-ready"))
		return err == nil
	})
	return d
}

// busConfig lists no service directories, so the bus starts nothing by itself.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// StartNotifier starts a session bus and dunst. markup is dunst's setting: "full" or "no".
func (d *Desktop) StartNotifier(markup string) {
	d.t.Helper()
	d.write("bus.conf", busConfig)
	d.write("dunstrc", "[global]\nmarkup = "+markup+"\nformat = \"%s|%b\"\nhistory_length = 0\nstack_duplicates = false\n")
	var listening buffer
	d.start(&listening, "dbus-daemon", "--nofork", "--print-address", "--config-file="+d.path("bus.conf"), "--address="+d.busAddress())
	Eventually(d.t, "the session bus", func() bool { return len(listening.bytes()) > 0 })
	d.Notifier = d.start(nil, "dunst", "-config", d.path("dunstrc"))
	d.await("false", "dunstctl", "is-paused")
}

func (d *Desktop) write(name, content string) {
	d.t.Helper()
	if err := os.WriteFile(d.path(name), []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// A Popup is a notification that dunst received.
type Popup struct {
	App, Title, Body string
	// Markup is what dunst drew, in Pango markup: the title, a bar and the body.
	Markup string
}

// Popups closes the pop-ups on the screen and returns all so far, oldest first.
func (d *Desktop) Popups() []Popup {
	d.t.Helper()
	d.Run("dunstctl", "close-all")
	type text struct{ Data string }
	type entry struct {
		AppName, Summary, Body, Message text
		ID                              struct{ Data int }
	}
	var history struct{ Data [][]entry }
	if err := json.Unmarshal([]byte(d.Run("dunstctl", "history")), &history); err != nil {
		d.t.Fatal(err)
	}
	entries := slices.Concat(history.Data...)
	slices.SortFunc(entries, func(a, b entry) int { return a.ID.Data - b.ID.Data })
	var popups []Popup
	for _, e := range entries {
		popups = append(popups, Popup{App: e.AppName.Data, Title: e.Summary.Data, Body: e.Body.Data, Markup: e.Message.Data})
	}
	return popups
}
