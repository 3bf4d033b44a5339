package intel

import (
	"context"
	"slices"
	"time"
)

// worthHiding is a wait that costs more than a read that is now and then wasted.
const worthHiding = 2 * time.Millisecond

// Optimistically runs a read while the editor is still being asked what has changed, and runs it again if anything
// has. That hides a round trip to a remote host, or the whole wait for the editor's file watcher.
func (c *Call) Optimistically(ctx context.Context, read func(context.Context) error) error {
	c.changes.mu.Lock()
	assumed, serial := c.changes.latest, c.changes.serial
	c.changes.mu.Unlock()
	if assumed == nil || assumed.took < worthHiding {
		return read(ctx)
	}

	guessing, abandon := context.WithCancel(ctx)
	defer abandon()
	check, checked := c.Begin(), make(chan struct{})
	go func() {
		defer close(checked)
		polled, err := check.poll(ctx)
		if changes, _ := c.changes.since(serial); err != nil || len(changes) > 0 || !slices.Equal(polled.unsaved, assumed.unsaved) || len(check.caveats) > 0 {
			abandon()
		}
	}()
	c.polled, c.checked = assumed, checked
	err := read(guessing)
	if <-checked; guessing.Err() == nil {
		return err
	}
	c.polled, c.caveats = check.polled, check.caveats
	return read(ctx)
}

// confirmed waits until an optimistic read is known to be sound, before a step that could do harm otherwise.
func (c *Call) confirmed(ctx context.Context) error {
	if c.checked != nil {
		<-c.checked
	}
	return ctx.Err()
}
