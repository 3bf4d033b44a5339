package desktoptest

import (
	"encoding/binary"
	"math"
	"math/cmplx"
	"time"
)

// SampleRate is that of every Recording.
const SampleRate = 48000

// silence is the level below which a sample counts as nothing.
const silence = 0.001

// A Recording is mono samples from -1 to 1.
type Recording []float64

// FromPCM reads signed 16-bit little-endian mono samples.
func FromPCM(pcm []byte) Recording {
	r := make(Recording, len(pcm)/2)
	for i := range r {
		r[i] = float64(int16(binary.LittleEndian.Uint16(pcm[2*i:]))) / (1 << 15)
	}
	return r
}

// Tone returns a sine wave as a 16-bit mono WAV file.
func Tone(hertz, amplitude float64, length time.Duration) []byte {
	samples := int(length * SampleRate / time.Second)
	le := binary.LittleEndian
	wav := append(le.AppendUint32([]byte("RIFF"), uint32(36+2*samples)), "WAVEfmt "...)
	const formatSize, integerMono, twoBytes16Bits = 16, 1 | 1<<16, 2 | 16<<16
	for _, field := range []uint32{formatSize, integerMono, SampleRate, 2 * SampleRate, twoBytes16Bits} {
		wav = le.AppendUint32(wav, field)
	}
	wav = le.AppendUint32(append(wav, "data"...), uint32(2*samples))
	for i := range samples {
		wav = le.AppendUint16(wav, uint16(int16(math.MaxInt16*amplitude*math.Sin(2*math.Pi*hertz*float64(i)/SampleRate))))
	}
	return wav
}

// Duration is the recording's length.
func (r Recording) Duration() time.Duration {
	return time.Duration(len(r)) * time.Second / SampleRate
}

// Trimmed drops the silence at both ends.
func (r Recording) Trimmed() Recording {
	for len(r) > 0 && math.Abs(r[0]) < silence {
		r = r[1:]
	}
	for len(r) > 0 && math.Abs(r[len(r)-1]) < silence {
		r = r[:len(r)-1]
	}
	return r
}

// Peak is the largest amplitude.
func (r Recording) Peak() float64 {
	peak := 0.0
	for _, sample := range r {
		peak = max(peak, math.Abs(sample))
	}
	return peak
}

// Level is the amplitude of one frequency, averaged over the whole recording.
func (r Recording) Level(hertz float64) float64 {
	var sum complex128
	phase, step := complex(1, 0), cmplx.Rect(1, 2*math.Pi*hertz/SampleRate)
	for _, sample := range r {
		sum += complex(sample, 0) * phase
		phase *= step
	}
	return 2 * cmplx.Abs(sum) / float64(max(len(r), 1))
}

// Pitch is the strongest frequency from 100 to 2,000 Hz in the first tenth of a second, to the nearest 5 Hz.
func (r Recording) Pitch() float64 {
	opening := r[:min(len(r), SampleRate/10)]
	pitch, strongest := 0.0, 0.0
	for hertz := 100.0; hertz <= 2000; hertz += 5 {
		if level := opening.Level(hertz); level > strongest {
			pitch, strongest = hertz, level
		}
	}
	return pitch
}
