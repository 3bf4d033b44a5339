package audio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

const (
	// The server holds this much, so that a busy machine causes no gaps.
	serverBuffer = 2 * time.Second
	// With early requests this is also the sink's latency, however long the buffer is.
	requestInterval = 20 * time.Millisecond
	// Sending in pieces lets the first one play while the rest are scaled.
	pieceLength = 100 * time.Millisecond
	// maxSinkLatency caps the wait for the tail at what a Bluetooth headset needs.
	maxSinkLatency = 500 * time.Millisecond
)

// playOnDevice plays clip to its end, calling started when it begins. Each sound has its own
// connection: the server mixes them, and nothing is left to go stale or to keep the sink awake.
func playOnDevice(ctx context.Context, clip *Clip, volume float64, started func()) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stream := &pulseStream{clip: clip, volume: volume, roomGrew: make(chan struct{}, 1)}
	client, err := connectPulse(ctx, func(event any) {
		switch event := event.(type) {
		case *proto.Started:
			started()
		case *proto.Request:
			stream.addRoom(event.Length)
		case *proto.PlaybackStreamKilled:
			fail(errors.New("the output was removed"))
		case *proto.ConnectionClosed:
			fail(errors.New("the connection was lost"))
		}
	})
	if err != nil {
		return fmt.Errorf("cannot reach a sound server (is PulseAudio or PipeWire running?): %w", err)
	}
	if err := stream.play(ctx, client); err != nil {
		return fmt.Errorf("the sound server did not play the sound: %w", cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

type pulseStream struct {
	clip     *Clip
	volume   float64
	index    uint32
	room     atomic.Int64 // bytes that the server has asked for
	roomGrew chan struct{}
}

func (s *pulseStream) play(ctx context.Context, client *proto.Client) error {
	var created proto.CreatePlaybackStreamReply
	if err := client.Request(s.createRequest(), &created); err != nil {
		if errors.Is(err, proto.ErrNoSuchEntity) {
			return errors.New("it has no output device")
		}
		return err
	}
	s.index = created.StreamIndex
	s.addRoom(created.Missing)
	if err := s.sendSamples(ctx, client); err != nil {
		return err
	}
	return s.awaitTail(ctx, client)
}

func (s *pulseStream) createRequest() *proto.CreatePlaybackStream {
	channels, volumes := proto.ChannelMap{proto.ChannelMono}, proto.ChannelVolumes{uint32(proto.VolumeNorm)}
	if s.clip.channels == 2 {
		channels, volumes = proto.ChannelMap{proto.ChannelLeft, proto.ChannelRight}, append(volumes, volumes...)
	}
	return &proto.CreatePlaybackStream{
		SampleSpec:            proto.SampleSpec{Format: proto.FormatInt16LE, Channels: byte(s.clip.channels), Rate: uint32(s.clip.rate)},
		ChannelMap:            channels,
		ChannelVolumes:        volumes,
		SinkIndex:             proto.Undefined,
		BufferMaxLength:       proto.Undefined,
		BufferTargetLength:    uint32(s.clip.sizeOf(serverBuffer)),
		BufferPrebufferLength: uint32(min(s.clip.sizeOf(pieceLength), len(s.clip.pcm))),
		BufferMinimumRequest:  uint32(s.clip.sizeOf(requestInterval)),
		EarlyRequests:         true,
		// No "event" role: desktops mute it together with their own interface sounds.
		Properties: proto.PropList{"media.name": proto.PropListString("Alert")},
	}
}

func (s *pulseStream) addRoom(size uint32) {
	s.room.Add(int64(size))
	select {
	case s.roomGrew <- struct{}{}:
	default:
	}
}

func (s *pulseStream) sendSamples(ctx context.Context, client *proto.Client) error {
	piece := make([]byte, 0, s.clip.sizeOf(pieceLength))
	for rest := s.clip.pcm; len(rest) > 0; {
		size := min(len(rest), cap(piece), int(s.room.Load()))
		size -= size % s.clip.frameSize()
		if size == 0 {
			select {
			case <-s.roomGrew:
				continue
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		// Scaling here, and not by stream volume, leaves the person's mixer setting alone.
		piece = appendScaled(piece[:0], rest[:size], s.volume)
		if err := client.Send(s.index, piece); err != nil {
			return err
		}
		s.room.Add(-int64(size))
		rest = rest[size:]
	}
	return nil
}

// awaitTail also waits out the sink's own buffer, which disconnecting would discard.
func (s *pulseStream) awaitTail(ctx context.Context, client *proto.Client) error {
	if err := client.Request(&proto.DrainPlaybackStream{StreamIndex: s.index}, nil); err != nil {
		return err
	}
	var sink proto.GetPlaybackLatencyReply
	if err := client.Request(&proto.GetPlaybackLatency{StreamIndex: s.index}, &sink); err != nil {
		return err
	}
	select {
	case <-time.After(min(time.Duration(sink.Latency)*time.Microsecond, maxSinkLatency)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
