package main

import "math"

const (
	sampleRate = 48000
	// peak leaves room for two sounds to overlap without clipping.
	peak = 0.5
	// A note that starts, or a tune that ends, faster than this is heard as a click.
	attackSeconds  = 0.003
	releaseSeconds = 0.08
)

// A partial is one sine wave of a struck note. It falls to 1/e in decay seconds.
type partial struct{ ratio, level, decay float64 }

type timbre []partial

type note struct{ start, pitch float64 }

type tune struct {
	timbre  timbre
	seconds float64
	notes   []note
}

func (t tune) render() []float64 {
	samples := make([]float64, int(math.Round(t.seconds*sampleRate)))
	loudest := 0.0
	for i := range samples {
		now := float64(i) / sampleRate
		for _, n := range t.notes {
			samples[i] += t.timbre.sample(n.pitch, now-n.start)
		}
		samples[i] *= ramp((t.seconds - now) / releaseSeconds)
		loudest = max(loudest, math.Abs(samples[i]))
	}
	for i := range samples {
		samples[i] *= peak / loudest
	}
	return samples
}

func (t timbre) sample(pitch, age float64) float64 {
	if age < 0 {
		return 0
	}
	sum := 0.0
	for _, p := range t {
		sum += p.level * math.Exp(-age/p.decay) * math.Sin(2*math.Pi*pitch*p.ratio*age)
	}
	return sum * ramp(age/attackSeconds)
}

// ramp rises smoothly from 0 to 1 as progress does, and stays there.
func ramp(progress float64) float64 {
	return math.Sin(min(progress, 1) * math.Pi / 2)
}
