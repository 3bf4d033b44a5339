package main

// Pitches in hertz.
const (
	c4 = 261.63
	e4 = 329.63
	a4 = 440.00
	c5 = 523.25
	e5 = 659.26
	g5 = 783.99
	a5 = 880.00
	d6 = 1174.66
)

var (
	glass = timbre{{ratio: 1, level: 1, decay: 0.13}, {ratio: 2, level: 0.22, decay: 0.07}, {ratio: 3, level: 0.06, decay: 0.04}}
	wood  = timbre{{ratio: 1, level: 1, decay: 0.09}, {ratio: 4, level: 0.18, decay: 0.025}}
	// The overtones carry low notes on laptop speakers, which lose the fundamental.
	reed = timbre{{ratio: 1, level: 1, decay: 0.12}, {ratio: 2, level: 0.5, decay: 0.1}, {ratio: 3, level: 0.3, decay: 0.07}}
)

// tunes differ in contour as well as pitch, so they can be told apart from across a room:
// one note, a rise, a fall, a double knock and a trill.
var tunes = map[string]tune{
	"default":   {glass, 0.45, []note{{0, a5}}},
	"success":   {glass, 0.62, []note{{0, c5}, {0.09, e5}, {0.18, g5}}},
	"error":     {reed, 0.60, []note{{0, e4}, {0.17, c4}}},
	"warning":   {wood, 0.50, []note{{0, a4}, {0.16, a4}}},
	"attention": {wood, 0.78, []note{{0, d6}, {0.10, a5}, {0.30, d6}, {0.40, a5}, {0.50, d6}}},
}
