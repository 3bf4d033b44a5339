// Package sounds holds Deskbridge's own alert sounds.
package sounds

import _ "embed"

//go:generate go run ./synth

// Name identifies a built-in sound.
type Name string

// The built-in sounds.
const (
	Default   Name = "default"
	Success   Name = "success"
	Error     Name = "error"
	Warning   Name = "warning"
	Attention Name = "attention"
)

// Names lists every built-in sound.
var Names = []Name{Default, Success, Error, Warning, Attention}

var (
	//go:embed default.wav
	defaultWAV []byte
	//go:embed success.wav
	successWAV []byte
	//go:embed error.wav
	errorWAV []byte
	//go:embed warning.wav
	warningWAV []byte
	//go:embed attention.wav
	attentionWAV []byte
)

// WAV returns a sound as a 48 kHz, 16-bit mono file, or nil for an unknown name.
// The bytes are shared and must not be changed.
func WAV(name Name) []byte {
	switch name {
	case Default:
		return defaultWAV
	case Success:
		return successWAV
	case Error:
		return errorWAV
	case Warning:
		return warningWAV
	case Attention:
		return attentionWAV
	}
	return nil
}
