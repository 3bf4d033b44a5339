package audio

import (
	"testing"
	"time"

	"deskbridge/core/desktop/desktoptest"
)

func TestFeedReportsOnlyWhatTheDeviceHasTaken(t *testing.T) {
	started := false
	source := newFeed(decode(t, desktoptest.Tone(440, 0.5, 500*time.Millisecond)), 1, func() { started = true })
	buffer := make([]byte, feedBufferSize)
	// Each read is 200 ms. When oto makes the nth, the device has taken at least n-2 of them.
	for n, want := range []struct{ started, finished bool }{{false, false}, {true, false}, {true, false}, {true, false}, {true, false}, {true, true}} {
		if size, err := source.Read(buffer); size != len(buffer) || err != nil {
			t.Fatalf("read %d: %d, %v", n+1, size, err)
		}
		finished := false
		select {
		case <-source.finished:
			finished = true
		default:
		}
		if started != want.started || finished != want.finished {
			t.Errorf("after read %d: started %v, finished %v", n+1, started, finished)
		}
	}
}
