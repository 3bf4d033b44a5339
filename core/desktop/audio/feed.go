package audio

import (
	"sync"
	"time"

	"github.com/gopxl/beep/v2"
)

// oto has one format for the whole process.
const (
	feedRate      = 48000
	feedChannels  = 2
	feedFrameSize = feedChannels * bytesPerSample

	// feedBufferSize is how far oto reads ahead: a fifth of a second.
	feedBufferSize = feedRate / 5 * feedFrameSize
	// deviceLatency covers the buffers that lie between a program and the speakers.
	deviceLatency = 150 * time.Millisecond

	resampleQuality = 4
)

// A feed is a clip in oto's format, followed by endless silence. oto reports no progress, but
// it reads only when its buffer has room, so each read tells how much the device has taken.
type feed struct {
	source    beep.Streamer
	volume    float64
	delivered int
	end       int
	started   func()
	finish    func()
	finished  chan struct{}
}

func newFeed(clip *Clip, volume float64, started func()) *feed {
	f := &feed{
		source:   clip.stream(),
		volume:   volume,
		end:      beep.SampleRate(feedRate).N(clip.Duration()+deviceLatency) * feedFrameSize,
		started:  started,
		finished: make(chan struct{}),
	}
	f.finish = sync.OnceFunc(func() { close(f.finished) })
	if clip.rate != feedRate {
		f.source = beep.Resample(resampleQuality, beep.SampleRate(clip.rate), feedRate, f.source)
	}
	return f
}

func (f *feed) Read(p []byte) (int, error) {
	taken := f.delivered - feedBufferSize
	if taken >= 0 {
		f.started()
	}
	if taken >= f.end {
		f.finish()
	}
	frames := make([][2]float64, len(p)/feedFrameSize)
	f.source.Stream(frames)
	pcm := p[:0]
	for _, frame := range frames {
		pcm = appendSample(appendSample(pcm, frame[0]*f.volume), frame[1]*f.volume)
	}
	f.delivered += len(pcm)
	return len(pcm), nil
}

// stream yields the clip and then silence.
func (c *Clip) stream() beep.Streamer {
	rest := c.pcm
	return beep.StreamerFunc(func(frames [][2]float64) (int, bool) {
		clear(frames)
		for i := range min(len(frames), len(rest)/c.frameSize()) {
			frames[i] = [2]float64{readSample(rest), readSample(rest[c.frameSize()-bytesPerSample:])}
			rest = rest[c.frameSize():]
		}
		return len(frames), true
	})
}
