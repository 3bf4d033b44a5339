package access_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"deskbridge/core/access"
	"deskbridge/core/app/apptest"
	"deskbridge/core/paths"
)

const box paths.Host = "ssh-remote+box"

// TestMain lets the test binary stand in for another core, which prints this machine's token and a host's.
func TestMain(m *testing.M) {
	homeDir := os.Getenv("OTHER_CORE_HOME")
	if homeDir == "" {
		os.Exit(m.Run())
	}
	store, openErr := access.Open(homeDir, "")
	machine, machineErr := store.Token(paths.Local)
	host, hostErr := store.Token(paths.Host(os.Getenv("OTHER_CORE_HOST")))
	fmt.Println(machine, host, errors.Join(openErr, machineErr, hostErr))
}

func open(t *testing.T, homeDir, fixedToken string) *access.Store {
	t.Helper()
	store, err := access.Open(homeDir, fixedToken)
	apptest.Must(t, err)
	return store
}

func token(t *testing.T, store *access.Store, host paths.Host) string {
	t.Helper()
	issued, err := store.Token(host)
	apptest.Must(t, err)
	return issued
}

// holder says who a token stands for, or why it stands for nobody.
func holder(store *access.Store, token string) string {
	credential, err := store.Authenticate(token)
	if err != nil {
		return err.Error()
	}
	return credential.String()
}

func homeWith(t *testing.T, content string) (homeDir, file string) {
	homeDir = t.TempDir()
	file = filepath.Join(homeDir, "access.json")
	apptest.Must(t, os.WriteFile(file, []byte(content), 0o644))
	return homeDir, file
}

func isPrivate(t *testing.T, file string) {
	t.Helper()
	info, err := os.Stat(file)
	apptest.Must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestProcessesThatStartTogetherAgree(t *testing.T) {
	homeDir := t.TempDir()
	var outputs []<-chan string
	for n := range 8 {
		core := exec.CommandContext(t.Context(), os.Args[0])
		core.Env = []string{"OTHER_CORE_HOME=" + homeDir, fmt.Sprint("OTHER_CORE_HOST=ssh-remote+h", n%4), "GORACE=atexit_sleep_ms=0"}
		outputs = append(outputs, apptest.Later(func() string {
			output, _ := core.CombinedOutput()
			return string(output)
		}))
	}
	for n, output := range outputs {
		got, store := apptest.Receive(t, output), open(t, homeDir, "")
		apptest.Contains(t, got, fmt.Sprintln(token(t, store, paths.Local), token(t, store, paths.Host(fmt.Sprint("ssh-remote+h", n%4))), nil))
	}
	isPrivate(t, filepath.Join(homeDir, "access.json"))
}

func TestRevocationReachesAnotherCoreAtOnce(t *testing.T) {
	homeDir := t.TempDir()
	core, command := open(t, homeDir, ""), open(t, homeDir, "")
	for name, host := range map[string]paths.Host{"machine": paths.Local, "BOX": box, string(box): box} {
		bystander, old := token(t, command, "wsl+ubuntu"), token(t, command, host)
		credential, err := core.Authenticate(old)
		if err != nil || credential.Host != host || strings.Contains(fmt.Sprintf("%v %+v %#v", credential, credential, credential), old) {
			t.Fatalf("%v, %v", credential, err)
		}
		apptest.Must(t, command.Revoke(name))
		if core.Valid(credential) || token(t, core, host) == old {
			t.Errorf("%s still holds", name)
		}
		apptest.Contains(t, holder(core, bystander), "the token of ubuntu")
	}
	apptest.Contains(t, command.Revoke("nobody"), "token list")
	apptest.Contains(t, holder(core, ""), "wrong")
}

func TestFixedTokenReplacesTheStoredOne(t *testing.T) {
	homeDir := t.TempDir()
	stored, fixed := token(t, open(t, homeDir, ""), paths.Local), open(t, homeDir, "fixed-secret")
	apptest.Contains(t, holder(fixed, "fixed-secret"), "this machine's")
	apptest.Contains(t, holder(fixed, stored), "wrong")
	apptest.Contains(t, fixed.Revoke("machine"), access.TokenVariable)
	token(t, fixed, box)
	if content, _ := os.ReadFile(fixed.File()); strings.Contains(string(content), "fixed-secret") {
		t.Error("the fixed token was saved")
	}
}

func TestVersion1KeepsOpening(t *testing.T) {
	sample, err := os.ReadFile("testdata/version-1.json")
	apptest.Must(t, err)
	homeDir, file := homeWith(t, string(sample))
	store := open(t, homeDir, "")
	isPrivate(t, file)
	apptest.Contains(t, holder(store, "sample-machine-token"), "this machine's")
	apptest.Contains(t, holder(store, "sample-host-token"), "the token of box")
	install, _ := store.InstallID()
	apptest.Contains(t, install, "SAMPLEINSTALL")
	grants, _ := store.Grants()
	apptest.Contains(t, grants, "machine everything, since 2026-12-0", "ssh-remote+box alerts and the windows of box", "tokenless-alerts")
	if strings.Contains(fmt.Sprint(grants), "sample") {
		t.Errorf("a token is in %v", grants)
	}
}

func TestUnreadableFileIsLeftUntouched(t *testing.T) {
	for content, want := range map[string]string{
		"": "damaged", `{"version": 1, "machine": {"tok`: "damaged", `{"version": 1}`: "damaged", "null": "damaged",
		`{"version": 2, "machine": ["another shape"]}`: "newer Deskbridge",
	} {
		homeDir, file := homeWith(t, content)
		store, err := access.Open(homeDir, "")
		apptest.Contains(t, err, file, want)
		apptest.Contains(t, store.Revoke("machine"), want)
		apptest.Contains(t, holder(store, ""), want)
		if after, _ := os.ReadFile(file); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}
