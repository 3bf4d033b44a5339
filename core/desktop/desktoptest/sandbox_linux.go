package desktoptest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// patience is long because it is only ever used up by a test that is failing.
const patience = 30 * time.Second

// Eventually waits for condition to hold, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A sandbox is a directory and an environment for a group of servers.
type sandbox struct {
	t       testing.TB
	dir     string
	address []string
}

func newSandbox(t testing.TB) sandbox {
	t.Helper()
	// t.TempDir can be too long for a socket's address.
	dir, err := os.MkdirTemp("", "desk")
	if err != nil {
		t.Fatal(err)
	}
	s := sandbox{t: t, dir: dir}
	t.Cleanup(func() {
		if log, _ := os.ReadFile(s.path("log")); t.Failed() {
			t.Logf("server log:\n%s", log)
		}
		_ = os.RemoveAll(dir)
	})
	return s
}

// Env returns the NAME=value pairs that lead a child process to these servers.
func (s *sandbox) Env() []string { return slices.Clone(s.address) }

// Use leads the test's own process to these servers.
func (s *sandbox) Use() {
	for _, pair := range s.address {
		name, value, _ := strings.Cut(pair, "=")
		s.t.Setenv(name, value)
	}
}

// Run runs a client of these servers, such as pactl or dunstctl, and returns its output.
func (s *sandbox) Run(program string, args ...string) string {
	s.t.Helper()
	out, err := s.output(program, args...)
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (s *sandbox) output(program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return s.command(ctx, program, args...).CombinedOutput()
}

// await runs a client until it succeeds and prints want.
func (s *sandbox) await(want, program string, args ...string) {
	s.t.Helper()
	Eventually(s.t, program+" to print "+want, func() bool {
		out, err := s.output(program, args...)
		return err == nil && bytes.Contains(out, []byte(want))
	})
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s *sandbox) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	// Without a bus address of their own, these programs would look for the person's.
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "XDG_RUNTIME_DIR=" + s.dir, "LC_ALL=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=" + s.busAddress(), "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + s.path("no-system-bus")}, s.address...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (s *sandbox) busAddress() string { return "unix:path=" + s.path("bus") }

// A Process is a server that the test started.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// start runs a server until the test ends, with its stdout going to out if that is not nil.
func (s *sandbox) start(out *buffer, program string, args ...string) *Process {
	s.t.Helper()
	log, err := os.OpenFile(s.path("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	p := &Process{cmd: s.command(context.Background(), program, args...), exited: make(chan struct{})}
	p.cmd.Stderr = log
	if out != nil {
		p.cmd.Stdout = out
	}
	if err := p.cmd.Start(); err != nil {
		s.t.Fatalf("this test needs %s: %v", program, err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	s.t.Cleanup(p.Stop)
	return p
}

// Stop ends the process, letting it remove its sockets if it does so promptly.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	p.Thaw()
	select {
	case <-p.exited:
	case <-time.After(2 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// Freeze makes the process hang until Thaw.
func (p *Process) Freeze() {
	_ = p.cmd.Process.Signal(syscall.SIGSTOP)
	// The signal arrives some time after it is sent.
	_ = unix.Waitid(unix.P_PID, p.cmd.Process.Pid, &unix.Siginfo{}, unix.WSTOPPED|unix.WNOWAIT, nil)
}

// Thaw undoes Freeze.
func (p *Process) Thaw() { _ = p.cmd.Process.Signal(syscall.SIGCONT) }

// A buffer can be read while a process writes to it.
type buffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, p...)
	return len(p), nil
}

func (b *buffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clip(b.data)
}
