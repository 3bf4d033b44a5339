// Package audio decodes sounds and plays them in process.
package audio

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"deskbridge/sounds"
)

const bytesPerSample = 2

// A Clip is a decoded sound. It never changes, so it can be kept and played concurrently.
type Clip struct {
	rate     int
	channels int    // 1 or 2
	pcm      []byte // interleaved signed 16-bit little-endian samples
}

// BuiltIn returns one of Deskbridge's own sounds without copying it, or nil for an unknown name.
func BuiltIn(name sounds.Name) *Clip {
	format, samples, err := parseWAV(sounds.WAV(name))
	if err != nil {
		return nil
	}
	return &Clip{rate: int(format.Rate), channels: int(format.Channels), pcm: samples}
}

// Duration is how long the clip plays.
func (c *Clip) Duration() time.Duration {
	if len(c.pcm) == 0 {
		return 0
	}
	return time.Duration(len(c.pcm)/c.frameSize()) * time.Second / time.Duration(c.rate)
}

func (c *Clip) frameSize() int { return c.channels * bytesPerSample }

// sizeOf returns how many bytes of the clip play in d, in whole frames.
func (c *Clip) sizeOf(d time.Duration) int {
	return int(d*time.Duration(c.rate)/time.Second) * c.frameSize()
}

func (c *Clip) sameSound(other *Clip) bool {
	return c.rate == other.rate && c.channels == other.channels && bytes.Equal(c.pcm, other.pcm)
}

// readSample returns the first sample of pcm, from -1 to 1.
func readSample(pcm []byte) float64 {
	return float64(int16(binary.LittleEndian.Uint16(pcm))) / (1 << 15)
}

func appendSample(pcm []byte, sample float64) []byte {
	if math.IsNaN(sample) {
		sample = 0
	}
	level := min(max(math.Round(sample*(1<<15)), math.MinInt16), math.MaxInt16)
	return binary.LittleEndian.AppendUint16(pcm, uint16(int16(level)))
}
