package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"deskbridge/core/desktop/desktoptest"
	"deskbridge/sounds"
)

const headerSize = 44

func samplesOf(name sounds.Name) desktoptest.Recording {
	return desktoptest.FromPCM(sounds.WAV(name)[headerSize:])
}

func TestCommittedFilesAreWhatSynthWrites(t *testing.T) {
	dir := t.TempDir()
	if err := writeAll(dir); err != nil {
		t.Fatal(err)
	}
	if len(tunes) != len(sounds.Names) {
		t.Fatalf("%d tunes for %d names", len(tunes), len(sounds.Names))
	}
	for _, name := range sounds.Names {
		fresh, err := os.ReadFile(filepath.Join(dir, string(name)+".wav"))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.HasPrefix(sounds.WAV(name), fresh[:headerSize]) {
			t.Fatalf("%s has another length or format: run go generate ./sounds", name)
		}
		committed := samplesOf(name)
		for i, sample := range desktoptest.FromPCM(fresh[headerSize:]) {
			// CPUs that fuse multiply and add can round the other way.
			if math.Abs(sample-committed[i]) > 1.0/(1<<15) {
				t.Fatalf("%s differs at sample %d: run go generate ./sounds", name, i)
			}
		}
	}
}

func TestSoundsAreClean(t *testing.T) {
	const millisecond = sampleRate / 1000
	for _, name := range sounds.Names {
		samples := samplesOf(name)
		if seconds := samples.Duration().Seconds(); seconds < 0.2 || seconds > 1 {
			t.Errorf("%s lasts %v s", name, seconds)
		}
		if peak := samples.Peak(); peak < 0.4 || peak > 0.6 {
			t.Errorf("%s peaks at %v", name, peak)
		}
		if samples[:millisecond].Peak() < 0.02 {
			t.Errorf("%s begins with silence", name)
		}
		if samples[0] != 0 || samples[len(samples)-millisecond:].Peak() > 0.002 {
			t.Errorf("%s clicks at one end", name)
		}
		// A smooth wave bends little from one sample to the next, however loud it is.
		for i := 2; i < len(samples); i++ {
			if bend := math.Abs(samples[i] - 2*samples[i-1] + samples[i-2]); bend > 0.04 {
				t.Fatalf("%s clicks at sample %d", name, i)
			}
		}
	}
}

func TestSoundsOpenOnDifferentNotes(t *testing.T) {
	for i, a := range sounds.Names {
		for _, b := range sounds.Names[:i] {
			if semitones := 12 * math.Abs(math.Log2(samplesOf(a).Pitch()/samplesOf(b).Pitch())); semitones < 2 {
				t.Errorf("%s and %s are %.1f semitones apart", a, b, semitones)
			}
		}
	}
}
