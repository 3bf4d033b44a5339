// Synth writes the built-in sounds into the current directory.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"
)

func main() {
	if err := writeAll("."); err != nil {
		log.Fatal(err)
	}
}

func writeAll(dir string) error {
	for name, tune := range tunes {
		if err := writeWAV(filepath.Join(dir, name+".wav"), tune.render()); err != nil {
			return err
		}
	}
	return nil
}

func writeWAV(path string, samples []float64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	stream := beep.StreamerFunc(func(frames [][2]float64) (int, bool) {
		n := min(len(frames), len(samples))
		for i, sample := range samples[:n] {
			frames[i] = [2]float64{sample, sample}
		}
		samples = samples[n:]
		return n, n > 0
	})
	err = wav.Encode(file, stream, beep.Format{SampleRate: sampleRate, NumChannels: 1, Precision: 2})
	return errors.Join(err, file.Close())
}
