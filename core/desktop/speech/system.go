package speech

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const synthesisTimeout = time.Minute

// A systemVoice turns text into a WAV file. None plays anything itself, so the volume applies
// and speech ends with the core.
type systemVoice interface {
	name() string
	// split cuts u into the parts that are synthesised separately.
	split(u Utterance) []Utterance
	synthesize(ctx context.Context, u Utterance) (wav []byte, err error)
}

func systemVoiceFor(goos string) (systemVoice, error) {
	switch goos {
	case "darwin":
		return say{}, nil
	case "windows":
		return systemSpeech{}, nil
	}
	return findEspeak()
}

// run gives text to a program on stdin and returns its stdout.
func run(ctx context.Context, text, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, synthesisTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &stderr
	cmd.SysProcAttr = childAttributes()
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	switch name := filepath.Base(program); {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not finish: %w", name, ctx.Err())
	case stderr.Len() > 0:
		return nil, fmt.Errorf("%s failed: %w: %.300s", name, err, bytes.TrimSpace(stderr.Bytes()))
	default:
		return nil, fmt.Errorf("%s failed: %w", name, err)
	}
}

// SystemEngine names the system's voice, or says what to install.
func SystemEngine() (string, error) {
	voice, err := systemVoiceFor(runtime.GOOS)
	if err != nil {
		return "", err
	}
	return voice.name(), nil
}
