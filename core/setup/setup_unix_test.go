//go:build unix

package setup_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"deskbridge/core/app/apptest"
	"deskbridge/core/paths"
	"deskbridge/core/setup"
)

var awkward = []string{"plain", "two words", `it's "so"`, "$(echo x) `echo y` $HOME", `a\b;c&d|e*)(#!`, "é京"}

// pasted checks the arguments that the agent's CLI gets when a command is pasted into a shell.
func pasted(t *testing.T, command, url, token string) {
	t.Helper()
	for _, program := range []string{"sh", "bash"} {
		shell := exec.CommandContext(t.Context(), program, "-c", `claude() { printf '<%s>' "$@"; }; `+command)
		shell.Env, shell.Dir = []string{"FIXED=" + token}, t.TempDir()
		got, err := shell.CombinedOutput()
		if want := "<mcp><add><deskbridge><-s><user><--transport><sse><" + url + "><--header><Authorization: Bearer " + token + ">"; string(got) != want {
			t.Errorf("%s gave %s, %v", command, got, err)
		}
	}
}

func TestTokenExpressionSurvivesAShell(t *testing.T) {
	for _, name := range awkward {
		program := filepath.Join(t.TempDir(), name)
		apptest.Must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s in %s' \"$1\" \"$DESKBRIDGE_HOME\"\n"), 0o700))
		pasted(t, setup.AddCommand("::1", 9848, setup.TokenExpression("linux", program, name)), "http://[::1]:9848/sse", "token in "+name)
		pasted(t, setup.AddCommand("box", 1, setup.VariableExpression("linux", "FIXED")), "http://box:1/sse", name)
	}
}

func TestFixedTokenSurvivesAShellAndIsHidden(t *testing.T) {
	for _, token := range awkward {
		instructions := setup.For(setup.Window{Token: token, Port: 9848, RemotePort: 9847})
		pasted(t, instructions.ConnectCommand, "http://127.0.0.1:9848/sse", token)
		step := instructions.Sections[0].Steps[0]
		if hidden := strings.Replace(step.Code, step.Secret, "", 1); !strings.HasSuffix(strings.TrimRight(hidden, `'"`), "Bearer ") {
			t.Errorf("onlookers see %s", hidden)
		}
		if forHosts := fmt.Sprint(instructions.Sections[1]); strings.Contains(forHosts, "Bearer") {
			t.Errorf("this machine's token is offered to a host: %s", forHosts)
		}
	}
}

func TestPowerShellQuoting(t *testing.T) {
	apptest.Contains(t, setup.TokenExpression("windows", `C:\O'Neil’s $x\d.exe`, `C:\h`), `$($env:DESKBRIDGE_HOME='C:\h'; & 'C:\O''Neil’’s $x\d.exe' token)`)
}

func TestForwardNamesTheHost(t *testing.T) {
	encoded := func(name string) paths.Host {
		return paths.Host("ssh-remote+" + hex.EncodeToString(fmt.Appendf(nil, `{"hostName":%q}`, name)))
	}
	for host, alias := range map[paths.Host]string{
		"ssh-remote+me@box": "box", encoded("BigBox"): "BigBox", encoded("a\nUser root"): "my-server", "wsl+ubuntu": "my-server",
	} {
		instructions := setup.For(setup.Window{Host: host, Token: "dbt_X", Port: 9848, RemotePort: 9900})
		apptest.Contains(t, instructions.Sections[0].Steps[0].Code, "Host "+alias+"\n    RemoteForward 9900 127.0.0.1:9848")
		pasted(t, instructions.ConnectCommand, "http://127.0.0.1:9900/sse", "dbt_X")
	}
}
