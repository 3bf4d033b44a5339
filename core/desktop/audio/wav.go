package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/gopxl/beep/v2"
)

// WAV is read here because beep's decoder rejects 32-bit and float samples, and never
// finishes a file whose header overstates its length, as every streamed one does.

const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE

	riffHeaderSize  = 12
	chunkHeaderSize = 8
	subFormatOffset = 24
)

// wavFormat is the start of a "fmt " chunk.
type wavFormat struct {
	Encoding, Channels   uint16
	Rate, BytesPerSecond uint32
	FrameSize, Bits      uint16
}

func parseWAV(data []byte) (format wavFormat, samples []byte, err error) {
	if len(data) < riffHeaderSize || string(data[8:riffHeaderSize]) != "WAVE" {
		return format, nil, errors.New("it has no WAV header")
	}
	for rest := data[riffHeaderSize:]; len(rest) >= chunkHeaderSize; {
		id, claimed := string(rest[:4]), binary.LittleEndian.Uint32(rest[4:])
		rest = rest[chunkHeaderSize:]
		size := int(min(claimed, uint32(len(rest))))
		switch id {
		case "fmt ":
			if _, err := binary.Decode(rest[:size], binary.LittleEndian, &format); err != nil {
				return format, nil, errors.New("its WAV header is cut short")
			}
			if format.Encoding == wavExtensible && size >= subFormatOffset+2 {
				format.Encoding = binary.LittleEndian.Uint16(rest[subFormatOffset:])
			}
		case "data":
			// A streaming writer puts zero or a huge number in place of the length.
			if size == 0 {
				size = len(rest)
			}
			return format, rest[:size], nil
		}
		rest = rest[min(size+size%2, len(rest)):]
	}
	return format, nil, errors.New("it has no WAV data chunk")
}

func streamWAV(data []byte) (beep.Streamer, beep.Format, error) {
	format, samples, err := parseWAV(data)
	if err != nil {
		return nil, beep.Format{}, err
	}
	read := format.sampleReader()
	if read == nil || format.Channels == 0 {
		return nil, beep.Format{}, fmt.Errorf("WAV encoding %d with %d bits and %d channels is not supported: save it as PCM",
			format.Encoding, format.Bits, format.Channels)
	}
	width, channels := int(format.Bits/8), int(format.Channels)
	frameSize, rightOffset := width*channels, width*min(channels-1, 1)
	stream := beep.StreamerFunc(func(frames [][2]float64) (int, bool) {
		n := min(len(frames), len(samples)/frameSize)
		for i := range n {
			frames[i] = [2]float64{read(samples), read(samples[rightOffset:])}
			samples = samples[frameSize:]
		}
		return n, n > 0
	})
	return stream, beep.Format{SampleRate: beep.SampleRate(format.Rate), NumChannels: channels}, nil
}

func (f wavFormat) sampleReader() func([]byte) float64 {
	switch {
	case f.Encoding == wavInteger && f.Bits == 8:
		return func(b []byte) float64 { return float64(b[0])/128 - 1 }
	case f.Encoding == wavInteger && (f.Bits == 16 || f.Bits == 24 || f.Bits == 32):
		// A clip keeps only the top 16 bits.
		return func(b []byte) float64 { return readSample(b[f.Bits/8-bytesPerSample:]) }
	case f.Encoding == wavFloat && f.Bits == 32:
		return func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	case f.Encoding == wavFloat && f.Bits == 64:
		return func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
	}
	return nil
}
