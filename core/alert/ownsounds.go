package alert

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"deskbridge/core/desktop/audio"
)

// ownSounds keeps the person's sound files decoded until they change.
type ownSounds struct {
	mu     sync.Mutex
	byFile map[string]ownSound
}

type ownSound struct {
	clip     *audio.Clip
	modified time.Time
	size     int64
}

func (s *ownSounds) load(setting, homeDir string) (*audio.Clip, error) {
	file := soundPath(setting, homeDir)
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > audio.MaxBytes {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", file, audio.MaxBytes>>20)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.byFile[file]; known.clip != nil && known.modified.Equal(info.ModTime()) && known.size == info.Size() {
		return known.clip, nil
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	clip, err := audio.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if s.byFile == nil {
		s.byFile = map[string]ownSound{}
	}
	s.byFile[file] = ownSound{clip, info.ModTime(), info.Size()}
	return clip, nil
}

// soundPath takes a path as people enter it: from "~", or in the quotes that Windows' "Copy as path" adds.
// A relative one starts at the state directory, never at a project.
func soundPath(setting, homeDir string) string {
	file := filepath.FromSlash(strings.Trim(setting, `" `))
	if rest, ok := strings.CutPrefix(file, "~"+string(filepath.Separator)); ok {
		userHome, _ := os.UserHomeDir()
		return filepath.Join(userHome, rest)
	}
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(homeDir, file)
}
