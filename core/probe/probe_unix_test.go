//go:build unix

package probe_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"deskbridge/core/app/apptest"
	"deskbridge/core/probe"
)

func bash(t *testing.T) probe.Shell {
	return func(ctx context.Context, script string, env map[string]string, timeout time.Duration) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		output := filepath.Join(t.TempDir(), "output")
		shell := exec.CommandContext(ctx, "bash", "-c", script)
		shell.Env = []string{"OUTPUT=" + output}
		for name, value := range env {
			shell.Env = append(shell.Env, name+"="+value)
		}
		apptest.Must(t, shell.Run())
		written, err := os.ReadFile(output)
		return string(written), err
	}
}

func serving(t *testing.T, handler http.HandlerFunc) int {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return web.Listener.Addr().(*net.TCPAddr).Port
}

// refusing holds a port without listening on it, so that nothing else can answer there.
func refusing(t *testing.T) int {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	apptest.Must(t, err)
	t.Cleanup(func() { _ = syscall.Close(socket) })
	apptest.Must(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	apptest.Must(t, err)
	return address.(*syscall.SockaddrInet4).Port
}

func TestVerdicts(t *testing.T) {
	core := apptest.Start(t, apptest.Options{})
	install, _ := core.Tokens.InstallID()
	ours := probe.Core{Install: install, Port: core.Port}
	for _, c := range []struct {
		port int
		want probe.Verdict
		text string
	}{
		{core.Port, probe.Ours, "this Deskbridge"},
		{apptest.Start(t, apptest.Options{Home: core.Home}).Port, probe.Sibling, "another of your"},
		{apptest.Start(t, apptest.Options{}).Port, probe.Foreign, "someone else's Deskbridge"},
		{serving(t, http.NotFound), probe.Foreign, "someone else's program"},
		{serving(t, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, strings.Repeat("\xff%s$(x)", 10_000))
		}), probe.Foreign, "someone else's program"},
		{serving(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), probe.Broken, "closes"},
		{serving(t, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }), probe.Hanging, "hangs"},
		{refusing(t), probe.Refused, "refused"},
	} {
		local := apptest.Later(func() probe.Finding { return probe.Local(t.Context(), c.port, ours) })
		for _, finding := range []probe.Finding{probe.Remote(t.Context(), bash(t), "box", c.port, ours), <-local} {
			if finding.Verdict != c.want || !strings.Contains(finding.Text, c.text) {
				t.Errorf("got %v, want %s", finding, c.want)
			}
		}
	}
}

func TestShellThatDidNotRunProvesNothing(t *testing.T) {
	for _, failure := range []error{nil, errors.New("no terminal")} {
		shell := func(context.Context, string, map[string]string, time.Duration) (string, error) { return "", failure }
		if finding := probe.Remote(t.Context(), shell, "box", 1, probe.Core{}); finding.Verdict != probe.Untested {
			t.Errorf("got %v", finding)
		}
	}
}
