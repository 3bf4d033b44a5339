package speech

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestStuckEngineEndsWithAKilledCore(t *testing.T) {
	const pipeVariable = "ENGINE_HOLDS_PIPE"
	if pipe := os.Getenv(pipeVariable); pipe != "" {
		_, err := run(t.Context(), "", "sh", "-c", `exec sleep 60 >"$0"`, pipe)
		t.Fatal(err)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(syscall.Mkfifo(pipe, 0o600))
	core := exec.Command(os.Args[0], "-test.run", t.Name())
	core.Env = append(os.Environ(), pipeVariable+"="+pipe)
	must(core.Start())

	// Opening waits for the engine to start, and reading for it to end.
	held, err := os.Open(pipe)
	must(err)
	defer held.Close()
	must(core.Process.Kill())
	_ = core.Wait()
	must(held.SetReadDeadline(time.Now().Add(30 * time.Second)))
	_, err = io.ReadAll(held)
	must(err)
}
