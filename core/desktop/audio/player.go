package audio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// A sound that is started again this soon joins the one playing.
	coalesceWindow = 150 * time.Millisecond
	// One sound takes only a few voices, so its flood leaves room for the others.
	maxVoicesPerSound = 3
	maxVoices         = 16

	// startTimeout allows for Bluetooth and HDMI outputs, which take seconds to wake.
	startTimeout = 5 * time.Second
	// stallTimeout is how long a sound may overrun before the device counts as stuck.
	stallTimeout = 5 * time.Second
)

var (
	// ErrClosed is returned for a sound that Close cut short or that came after it.
	ErrClosed = errors.New("the sound player is closed")

	errStopped    = errors.New("the sound was stopped")
	errNotStarted = fmt.Errorf("the sound device did not start playing within %v", startTimeout)
	errStalled    = errors.New("the sound device stopped playing")
)

// A Player mixes clips on the default output. The zero value is ready to use and opens
// nothing until it plays.
type Player struct {
	mu      sync.Mutex
	voices  []*voice // oldest first
	closed  bool
	running sync.WaitGroup
}

// A voice is one sound at the device, shared by the playbacks that were coalesced into it.
type voice struct {
	clip      *Clip
	volume    float64
	requested time.Time
	listeners int // guarded by Player.mu
	stop      context.CancelCauseFunc
	started   chan struct{}
	done      chan struct{}
	err       error // set before done is closed
}

// A Playback is a sound that has started.
type Playback struct {
	// Coalesced is true if the same sound was playing already and no second one was started.
	Coalesced bool

	voice *voice
	leave func()
}

// Play starts clip with its amplitude scaled by volume, from 0 to 1, and returns once the
// device is playing it. The sound outlives ctx, which bounds only that wait.
func (p *Player) Play(ctx context.Context, clip *Clip, volume float64) (*Playback, error) {
	if clip == nil || len(clip.pcm) == 0 {
		return nil, errors.New("there is no sound to play")
	}
	if !(volume >= 0 && volume <= 1) {
		return nil, fmt.Errorf("volume %v is outside 0 to 1", volume)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	playback, err := p.join(clip, volume)
	if err != nil {
		return nil, err
	}
	select {
	case <-playback.voice.started:
	case <-playback.voice.done:
		if err := playback.voice.err; err != nil {
			return nil, err
		}
	case <-ctx.Done():
		playback.leave()
		return nil, fmt.Errorf("waiting for the sound device: %w", ctx.Err())
	}
	return playback, nil
}

// Wait returns when the sound has played out. If ctx ends first it stops the sound, unless
// another playback shares it.
func (pb *Playback) Wait(ctx context.Context) error {
	select {
	case <-pb.voice.done:
		return pb.voice.err
	case <-ctx.Done():
		pb.leave()
		return ctx.Err()
	}
}

// Close stops every sound and refuses new ones.
func (p *Player) Close() {
	p.mu.Lock()
	p.closed = true
	for _, v := range p.voices {
		v.stop(ErrClosed)
	}
	p.mu.Unlock()
	p.running.Wait()
}

func (p *Player) join(clip *Clip, volume float64) (*Playback, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	v := p.voiceToShare(clip, volume)
	coalesced := v != nil
	if !coalesced {
		if len(p.voices) >= maxVoices {
			return nil, fmt.Errorf("%d sounds are playing already", maxVoices)
		}
		v = p.startVoice(clip, volume)
	}
	v.listeners++
	return &Playback{Coalesced: coalesced, voice: v, leave: sync.OnceFunc(func() { p.leave(v) })}, nil
}

func (p *Player) voiceToShare(clip *Clip, volume float64) *voice {
	var newest *voice
	count := 0
	for _, v := range p.voices {
		if v.clip.sameSound(clip) {
			newest = v
			count++
		}
	}
	switch {
	case newest == nil:
		return nil
	case count >= maxVoicesPerSound, len(p.voices) >= maxVoices:
		return newest
	case time.Since(newest.requested) < coalesceWindow && newest.volume >= volume:
		return newest
	}
	return nil
}

func (p *Player) startVoice(clip *Clip, volume float64) *voice {
	ctx, stop := context.WithCancelCause(context.Background())
	v := &voice{clip: clip, volume: volume, requested: time.Now(), stop: stop, started: make(chan struct{}), done: make(chan struct{})}
	p.voices = append(p.voices, v)
	p.running.Go(func() {
		v.err = v.play(ctx)
		p.mu.Lock()
		p.forget(v)
		p.mu.Unlock()
		close(v.done)
	})
	return v
}

func (p *Player) leave(v *voice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if v.listeners--; v.listeners == 0 {
		v.stop(errStopped)
		p.forget(v)
	}
}

func (p *Player) forget(v *voice) {
	p.voices = slices.DeleteFunc(p.voices, func(other *voice) bool { return other == v })
}

func (v *voice) play(ctx context.Context) error {
	defer v.stop(nil)
	notStarted := time.AfterFunc(startTimeout, func() { v.stop(errNotStarted) })
	defer notStarted.Stop()
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout+v.clip.Duration()+stallTimeout, errStalled)
	defer cancel()

	err := playOnDevice(ctx, v.clip, v.volume, sync.OnceFunc(func() {
		notStarted.Stop()
		close(v.started)
	}))
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
