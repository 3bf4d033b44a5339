package home_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"deskbridge/core/app/apptest"
	"deskbridge/core/home"
)

func TestDirIsCreatedPrivate(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for variable, want := range map[string]string{"": filepath.Join(user, ".deskbridge"), filepath.Join(user, "a", "b"): filepath.Join(user, "a", "b")} {
		t.Setenv(home.Variable, variable)
		dir, err := home.Dir()
		apptest.Must(t, err)
		if info, err := os.Stat(dir); err != nil || dir != want || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v", dir, info, err)
		}
	}
}
