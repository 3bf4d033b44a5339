package audio

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskbridge/core/desktop/desktoptest"
	"deskbridge/sounds"
)

// Each file holds 150 ms of 440 Hz at amplitude 0.5. LAME encoded the MP3 and SoX the others.
var toneFiles = []string{"u8.wav", "s16-stereo.wav", "s24-extensible.wav", "s32-extensible.wav", "f32.wav", "f64.wav",
	"six-channels.wav", "tone.flac", "tone.ogg", "tone.mp3"}

// Offsets in a WAV file with the plain 44-byte header.
const (
	channelsOffset = 22
	rateOffset     = 24
	dataSizeOffset = 40
)

func testFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, data []byte) *Clip {
	t.Helper()
	clip, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

func patched(wav []byte, offset int, value uint32) []byte {
	wav = bytes.Clone(wav)
	binary.LittleEndian.PutUint32(wav[offset:], value)
	return wav
}

// throughFeed returns the left channel of what oto would be given.
func throughFeed(clip *Clip, volume float64) desktoptest.Recording {
	source := newFeed(clip, volume, func() {})
	pcm := make([]byte, source.end)
	_, _ = source.Read(pcm)
	var left desktoptest.Recording
	for i := 0; i < len(pcm); i += feedFrameSize {
		left = append(left, readSample(pcm[i:]))
	}
	return left
}

func TestEveryFormatKeepsPitchLevelAndLength(t *testing.T) {
	for _, name := range toneFiles {
		t.Run(name, func(t *testing.T) {
			clip := decode(t, testFile(t, name))
			// MP3 pads both ends.
			if d := clip.Duration().Round(time.Millisecond); d != 150*time.Millisecond && (name != "tone.mp3" || d < 150*time.Millisecond || d > 220*time.Millisecond) {
				t.Errorf("lasts %v", d)
			}
			middle := throughFeed(clip, 0.5)[feedRate/25:][:feedRate/10]
			if pitch, level := middle.Pitch(), middle.Level(440); pitch != 440 || math.Abs(level-0.25) > 0.02 {
				t.Errorf("at half volume: %v Hz at %.3f, want 440 Hz at 0.25", pitch, level)
			}
		})
	}
}

func TestStreamedWAVRunsToTheEndOfTheData(t *testing.T) {
	wav := desktoptest.Tone(440, 0.5, time.Second)
	for _, claimed := range []uint32{0, 0x7FFFF000, 0xFFFFFFFF} {
		if got := decode(t, patched(wav, dataSizeOffset, claimed)).Duration(); got != time.Second {
			t.Errorf("with length %#x it lasts %v", claimed, got)
		}
	}
}

func TestOtherWAVChunksAreNotPlayed(t *testing.T) {
	wav := desktoptest.Tone(440, 0.5, time.Second)
	oddChunk := []byte("LIST\x03\x00\x00\x00abc\x00")
	tagged := bytes.Join([][]byte{wav[:riffHeaderSize], wav[riffHeaderSize:], nil}, oddChunk)
	if !decode(t, tagged).sameSound(decode(t, wav)) {
		t.Error("the chunks changed the sound")
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	wav := desktoptest.Tone(440, 0.5, time.Millisecond)
	endless := patched(patched(wav, rateOffset, minRate), dataSizeOffset, 0)
	noChannels := bytes.Clone(wav)
	noChannels[channelsOffset] = 0
	for want, data := range map[string][]byte{
		"not WAV, MP3":   []byte("<html>"),
		"no samples":     wav[:dataSizeOffset+4],
		"cut short":      wav[:rateOffset],
		"no WAV header":  []byte("RIFF....AVI "),
		"sample rate":    patched(wav, rateOffset, 0),
		"0 channels":     noChannels,
		"save it as PCM": testFile(t, "ulaw.wav"),
		"larger than":    make([]byte, MaxBytes+1),
		"too long":       append(endless, make([]byte, minRate*bytesPerSample*int(MaxDuration.Seconds()))...),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamagedFileGivesAnErrorOrAPlayableClip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range toneFiles {
		intact := testFile(t, name)
		for round := range 60 {
			data := bytes.Clone(intact)
			// Most of what can go wrong is in the header.
			data[random.IntN(64)] = byte(random.Uint32())
			data[random.IntN(len(data))] = byte(random.Uint32())
			if round%3 == 0 {
				data = data[:random.IntN(len(data))]
			}
			clip, err := Decode(data)
			if err == nil && (clip.Duration() <= 0 || len(clip.pcm)%clip.frameSize() != 0) {
				t.Fatalf("%s, round %d: got an unplayable clip", name, round)
			}
		}
	}
}

func TestBuiltInEqualsItsDecodedFile(t *testing.T) {
	for _, name := range sounds.Names {
		if !BuiltIn(name).sameSound(decode(t, sounds.WAV(name))) {
			t.Errorf("%s differs", name)
		}
	}
	if BuiltIn("nonsense") != nil {
		t.Error("an unknown name has a clip")
	}
}
