package audio

import (
	"context"
	"fmt"
	"sync"

	"github.com/ebitengine/oto/v3"
)

// playOnDevice plays clip to its end, calling started when it begins.
func playOnDevice(ctx context.Context, clip *Clip, volume float64, started func()) error {
	device, err := openDevice()
	if err == nil {
		err = device.acquire(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot open the sound device: %w", err)
	}
	defer device.release()

	source := newFeed(clip, volume, started)
	player := device.output.NewPlayer(source)
	player.SetBufferSize(feedBufferSize)
	player.Play()
	defer player.Pause()
	select {
	case <-source.finished:
		return device.output.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// otoDevice suspends the output while nothing plays: oto can open it only once and never closes it.
type otoDevice struct {
	output *oto.Context
	ready  chan struct{}

	mu    sync.Mutex
	users int
}

var openDevice = sync.OnceValues(func() (*otoDevice, error) {
	output, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: feedRate, ChannelCount: feedChannels, Format: oto.FormatSignedInt16LE})
	if err != nil {
		return nil, err
	}
	device := &otoDevice{output: output, ready: make(chan struct{})}
	go func() {
		<-ready
		// The first caller may have given up by now. A failure shows in Err.
		_ = output.Suspend()
		close(device.ready)
	}()
	return device, nil
})

func (d *otoDevice) acquire(ctx context.Context) error {
	select {
	case <-d.ready:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.output.Err(); err != nil {
		return fmt.Errorf("%w (restart Deskbridge to try again)", err)
	}
	if d.users == 0 {
		if err := d.output.Resume(); err != nil {
			return err
		}
	}
	d.users++
	return nil
}

func (d *otoDevice) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.users--; d.users == 0 {
		_ = d.output.Suspend() // A failure shows in Err at the next sound.
	}
}
