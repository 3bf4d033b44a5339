package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/flac"
	"github.com/gopxl/beep/v2/mp3"
	"github.com/gopxl/beep/v2/vorbis"
)

const (
	// MaxBytes limits a sound file, and also its samples once decoded.
	MaxBytes = 32 << 20
	// MaxDuration limits how long a sound plays.
	MaxDuration = 10 * time.Minute

	minRate = 4000
	maxRate = 192000
)

var errTooLong = fmt.Errorf("the sound is too long: the limit is %.0f minutes or %d MiB of samples", MaxDuration.Minutes(), MaxBytes>>20)

// Decode reads a WAV, MP3, Ogg Vorbis or FLAC file. Of more than two channels it keeps left and right.
func Decode(data []byte) (clip *Clip, err error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the sound file is larger than %d MiB", MaxBytes>>20)
	}
	// The codecs index by what the file claims.
	defer func() {
		if r := recover(); r != nil {
			clip, err = nil, fmt.Errorf("the sound file is damaged: %v", r)
		}
	}()
	stream, format, err := openStream(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read the sound file: %w", err)
	}
	return collect(stream, format)
}

func openStream(data []byte) (beep.Streamer, beep.Format, error) {
	// Hiding Seek keeps the codecs from scanning ahead and from parsing metadata.
	file := io.NopCloser(bytes.NewReader(data))
	startsWith := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case startsWith("RIFF"):
		return streamWAV(data)
	case startsWith("OggS"):
		return vorbis.Decode(file)
	case startsWith("fLaC"):
		return flac.Decode(file)
	case startsWith("ID3"), len(data) > 1 && data[0] == 0xFF && data[1]&0xE0 == 0xE0:
		return mp3.Decode(file)
	}
	return nil, beep.Format{}, errors.New("it is not WAV, MP3, Ogg Vorbis or FLAC")
}

func collect(stream beep.Streamer, format beep.Format) (*Clip, error) {
	clip := &Clip{rate: int(format.SampleRate), channels: min(format.NumChannels, 2)}
	if clip.rate < minRate || clip.rate > maxRate {
		return nil, fmt.Errorf("the sound's sample rate is %d Hz, outside %d to %d", clip.rate, minRate, maxRate)
	}
	limit := min(MaxBytes, clip.sizeOf(MaxDuration))
	frames := make([][2]float64, 1024)
	for {
		n, _ := stream.Stream(frames)
		if n == 0 {
			break
		}
		for _, frame := range frames[:n] {
			for _, sample := range frame[:clip.channels] {
				clip.pcm = appendSample(clip.pcm, sample)
			}
		}
		if len(clip.pcm) > limit {
			return nil, errTooLong
		}
	}
	if err := stream.Err(); err != nil {
		return nil, fmt.Errorf("the sound file is damaged: %w", err)
	}
	if len(clip.pcm) == 0 {
		return nil, errors.New("the sound file holds no samples")
	}
	return clip, nil
}
