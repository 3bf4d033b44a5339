package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbridge/core/access"
	"deskbridge/core/app/apptest"
	"deskbridge/core/home"
)

// runOnce runs a command that is interrupted from the start, so that a server only says its greeting.
func runOnce(t *testing.T, args ...string) string {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var out strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	if err := root.ExecuteContext(ctx); err != nil {
		return err.Error()
	}
	return out.String()
}

func TestServeNeverPrintsTheToken(t *testing.T) {
	apptest.Isolate(t)
	t.Setenv(home.Variable, t.TempDir())
	for _, fixed := range []string{"", "fixed-secret"} {
		t.Setenv(access.TokenVariable, fixed)
		greeting, token := runOnce(t, "serve", "--port", "0"), strings.TrimSpace(runOnce(t, "token"))
		apptest.Contains(t, greeting, "claude mcp add", "Authorization: Bearer $")
		if said := greeting + runOnce(t, "token", "list"); strings.Contains(said, token) {
			t.Errorf("%q is in:\n%s", token, said)
		}
	}
}

func TestServeSaysWhereItsLineWorks(t *testing.T) {
	apptest.Isolate(t)
	t.Setenv(home.Variable, t.TempDir())
	apptest.Contains(t, runOnce(t, "serve", "--port", "0", "--bind", "127.0.0.1"), "On another machine, replace the $(...)")
	t.Setenv(access.TokenVariable, "fixed")
	apptest.Contains(t, runOnce(t, "serve", "--port", "0"), "a shell that has the same DESKBRIDGE_TOKEN")
}

func TestFlagsOutrankTheConfigFile(t *testing.T) {
	apptest.Isolate(t)
	homeDir := t.TempDir()
	t.Setenv(home.Variable, homeDir)
	apptest.Must(t, os.WriteFile(filepath.Join(homeDir, "config.json"), []byte(`{"port": 0, "toolsets": ["mistyped"]}`), 0o600))
	apptest.Contains(t, runOnce(t, "serve"), `no toolset "mistyped"`)
	apptest.Contains(t, runOnce(t, "serve", "--toolsets", "alerts"), "is listening")
	apptest.Contains(t, runOnce(t, "serve", "--port", "-1"), "port is -1")
}
