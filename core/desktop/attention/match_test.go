package attention

import (
	"errors"
	"os"
	"slices"
	"testing"
)

const (
	code = "Visual Studio Code"

	editorPID   = 10
	terminalPID = 20
	strangerPID = 30
)

var shop = Hint{AppName: code, Workspace: "shop"}

func sceneOf(windows ...topLevel) scene {
	for i := range windows {
		windows[i].id = windowID(i + 1)
	}
	return scene{windows: windows, ancestors: []int{5, editorPID, terminalPID}}
}

func ours(title string) topLevel    { return topLevel{pid: editorPID, title: title} }
func foreign(title string) topLevel { return topLevel{pid: strangerPID, title: title} }

func TestEditorByTitle(t *testing.T) {
	const none = 0
	for _, c := range []struct {
		name  string
		hint  Hint
		scene scene
		want  windowID
	}{
		{"whole segments", shop, sceneOf(ours("a.go - shop-admin - "+code), ours("● a.go - shop - "+code)), 2},
		{"only a longer name", shop, sceneOf(ours("shop-admin - " + code)), none},
		{"local, not remote", shop, sceneOf(ours("shop [SSH: box] - "+code), ours("shop - "+code)), 2},
		{"remote, not local", Hint{code, "shop [SSH: box]"}, sceneOf(ours("shop [SSH: box] - "+code), ours("shop - "+code)), 1},
		{"profile and elevation", shop, sceneOf(ours("a.go - shop - Work - " + code + " [Administrator]")), 1},
		{"separator in the name", Hint{code, "a - b"}, sceneOf(ours("a - "+code), ours("x — a - b — "+code)), 2},
		{"twins", shop, sceneOf(ours("a - shop - "+code), ours("b - shop - "+code)), none},
		{"another instance's twin", shop, sceneOf(foreign("shop - "+code), ours("shop - "+code)), 2},
		{"only another instance's", shop, sceneOf(foreign("shop - "+code), ours("blog - "+code)), none},
		{"an ancestor that is no editor", shop, sceneOf(topLevel{pid: terminalPID, title: "shop"}), none},
		{"in a browser", Hint{"code-server", "shop"}, sceneOf(topLevel{pid: terminalPID, title: "shop"}, foreign("shop - code-server — Mozilla Firefox")), 2},
		{"no workspace, one window", Hint{AppName: code}, sceneOf(foreign("Mail"), ours("Welcome - "+code)), 2},
		{"no workspace, two windows", Hint{AppName: code}, sceneOf(ours(code), ours("shop - "+code)), none},
		{"empty hint", Hint{}, sceneOf(foreign("")), none},
	} {
		got, err := c.scene.editor(c.hint, topLevel{})
		if got.id != c.want || (err != nil) != (c.want == none) {
			t.Errorf("%s: got window %d, %v; want %d", c.name, got.id, err, c.want)
		}
	}
}

func TestRememberedWindowWinsUntilItsIDIsReused(t *testing.T) {
	s := sceneOf(ours("renamed"), ours("shop - "+code))
	for pid, want := range map[int]windowID{editorPID: 1, strangerPID: 2} {
		if got, _ := s.editor(shop, topLevel{id: 1, pid: pid}); got.id != want {
			t.Errorf("remembered with pid %d: got window %d", pid, got.id)
		}
	}
}

func TestWhichForegroundWindowIsRemembered(t *testing.T) {
	for _, c := range []struct {
		name  string
		scene scene // its first window is in the foreground
		want  bool
	}{
		{"one of twins", sceneOf(ours("shop - "+code), ours("shop - "+code)), true},
		{"a title of the person's own", sceneOf(ours("mine"), ours("other")), true},
		{"focus moved to another project", sceneOf(ours("blog - "+code), ours("shop - "+code)), false},
		{"focus moved to another program", sceneOf(foreign("Mail"), ours("mine")), false},
		{"focus moved to the terminal that ran the editor", sceneOf(topLevel{pid: terminalPID}, ours("mine")), false},
	} {
		c.scene.foreground = 1
		if _, got := c.scene.focusedEditor(shop); got != c.want {
			t.Errorf("%s: remembered is %v", c.name, got)
		}
	}
}

func TestEditorThatXWaylandCannotSeeIsUnsupported(t *testing.T) {
	s := sceneOf(foreign("Mail"))
	s.partial = true
	if _, err := s.editor(shop, topLevel{}); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestAncestorsEndAtALoop(t *testing.T) {
	parents := map[int]int{os.Getpid(): 1 << 30, 1 << 30: 1<<30 + 1, 1<<30 + 1: 1 << 30}
	if got := ancestors(func(pid int) int { return parents[pid] }); !slices.Equal(got, []int{1 << 30, 1<<30 + 1}) {
		t.Errorf("got %v", got)
	}
}
