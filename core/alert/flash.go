package alert

import (
	"context"
	"errors"

	"deskbridge/core/desktop/attention"
)

// NoteFocus learns which of the desktop's windows is ours, while the editor says that it has focus.
func (d *Desk) NoteFocus() { d.osWindow.NoteFocused(d.screen.Title()) }

// Flash marks the editor's window in the taskbar. Where that cannot be done, a pop-up stands in.
func (d *Desk) Flash(ctx context.Context, count int, from func() string) Report {
	const channel = "flash"
	err := errors.New("no editor is attached")
	if d.screen != nil {
		err = attention.ErrFocused
		if !d.screen.Focused() {
			flashing, cancel := context.WithTimeout(ctx, channelTimeout)
			defer cancel()
			err = d.osWindow.Flash(flashing, d.screen.Title(), count)
		}
	}
	switch {
	case err == nil:
		return Report{fired(channel, "the editor's window is marked")}
	case errors.Is(err, attention.ErrFocused):
		return Report{missed(channel, "the editor already has focus")}
	}
	standIn := Message{From: from(), Text: "An agent needs your attention."}
	return append(Report{missed(channel, err.Error())},
		d.unlessFlooded(standIn, func() Report { return Report{showPopup(ctx, standIn)} })...)
}
