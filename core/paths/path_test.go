package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/paths"
)

const box paths.Host = "ssh-remote+box"

func parse(t *testing.T, text string) paths.Path {
	t.Helper()
	parsed, err := paths.Parse(text, paths.Local, paths.Path{})
	apptest.Must(t, err)
	return parsed
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		native, uri string
		others      []string
	}{
		{`c:\p`, "file:///c:/p", []string{`C:\p`, "C:/p/", "file:///c%3A/p", "FILE:///C:/p", `\\?\C:\p`, `c:\..\p\.`, "/./C:/p"}},
		{`c:\`, "file:///c:", []string{"C:", "file:///c%3A/"}},
		{`c:\a b\#é.ts`, "file:///c:/a%20b/%23%C3%A9.ts", []string{`C:\a b\#é.ts`, "file:///C:/a b/#é.ts"}},
		{`\\server\share\a`, "file://server/share/a", []string{`\\SERVER\share/a`, `\\?\UNC\server\share\a`}},
		{`/p/100% a?b\c`, "file:///p/100%25%20a%3Fb%5Cc", []string{`/p/x/..//100% a?b\c`, "file://localhost/p/100%25%20a%3Fb%5Cc"}},
		{"/p", "vscode-remote://ssh-remote+box/p", []string{"vscode-remote://ssh-remote%2BBox/p/"}},
		{`\\server\share`, "vscode-remote://ssh-remote+box//server/share", nil},
	} {
		for _, spelling := range append(c.others, c.uri) {
			if got := parse(t, spelling); got.String() != c.native || got.URI() != c.uri || paths.FromURI(c.uri) != got {
				t.Errorf("%s is %s, %s", spelling, got, got.URI())
			}
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range [][3]string{
		{`C:\P\Src\a.ts`, `c:\p`, "Src/a.ts"}, {"/mnt/c/p/a", `C:\p`, "a"}, {"/c/p/a", `C:\p`, "a"}, {"/mnt/c", `C:\`, "."},
		{`\\s\Share\a`, "file://S/share", "a"}, {"/p", "/p/", "."}, {"/p/a", "/", "p/a"},
		{"/p2/a", "/p", ""}, {"/p/../q", "/p", ""}, {`d:\p\a`, `c:\p`, ""}, {"/mnt/cc/p", `c:\`, ""}, {`c:\p`, "/", ""},
		{"vscode-remote://h/p/a", "/p", ""}, {"vscode-remote://h/P/a", "vscode-remote://h/p", ""},
	} {
		if got, within := parse(t, c[0]).Within(parse(t, c[1])); within != (c[2] != "") || within && got != c[2] {
			t.Errorf("%s in %s is %q, %v", c[0], c[1], got, within)
		}
	}
}

func TestWhatIsNoPath(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a path", "/a\x00": "not a path", "file:///a%00": "well-formed", "file:///100%": "well-formed",
		"a.ts": "relative", `\\.\pipe\x`: "", strings.Repeat("/a", 5000): "at most 8192",
	} {
		if got, err := paths.Parse(text, box, paths.Path{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q is %v, %v", text, got, err)
		}
	}
	for _, virtual := range []paths.Path{paths.FromURI("untitled:Untitled-1"), {}} {
		if virtual.OnDisk() || virtual.Dir() != virtual || virtual.Join("a") != virtual || paths.FromURI(virtual.URI()) != virtual {
			t.Errorf("%q has the parent %q", virtual, virtual.Dir())
		}
	}
}

func TestRealFollowsLinksToWhatDoesNotExistYet(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	apptest.Must(t, err)
	apptest.Must(t, os.MkdirAll(filepath.Join(dir, "a", "b"), 0o700))
	for link, target := range map[string]string{"deep": "a/b", "dangling": filepath.Join(dir, "a", "new"), "up": "deep/../new", "loop": "loop"} {
		apptest.Must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	root := apptest.Path(paths.Local, dir)
	for name, want := range map[string]string{"deep": "a/b", "deep/x/y": "a/b/x/y", "dangling": "a/new", "dangling/x": "a/new/x", "up": "a/new", "loop": "loop"} {
		if got := root.Join(name).Real(); got != root.Join(want) {
			t.Errorf("%s leads to %s", name, got)
		}
	}
	if remote := root.Join("deep").On(box); remote.Real() != remote {
		t.Error("a remote path was resolved on this disk")
	}
}

func checkPath(t rapid.TB, text string) {
	for _, host := range []paths.Host{paths.Local, box} {
		for _, base := range []string{"/", `c:\p`, `\\s\share`} {
			p, err := paths.Parse(text, host, apptest.Path(host, base))
			if err != nil || strings.HasPrefix(p.String(), `\\localhost`) { // as a URI's authority, that server means none
				continue
			}
			if again := paths.FromURI(p.URI()); again != p {
				t.Fatalf("%q: %q came back from %q as %q", text, p, p.URI(), again)
			}
			if again, _ := paths.Absolute(p.Host(), p.String()); again != p {
				t.Fatalf("%q: %q came back as %q", text, p, again)
			}
			if relative, within := p.Within(p.Dir()); !within || p.Dir().Join(relative) != p || relative == ".." {
				t.Fatalf("%q: %q is %q in its parent %q", text, p, relative, p.Dir())
			}
		}
	}
}

func TestEveryPathRoundTrips(t *testing.T) {
	texts := apptest.Joined("/", `\`, `\\`, ".", "..", "a", "C:", "é😀", " ", "#", "?", "%", "%2F", "file://", "vscode-remote://", `\\?\`, "UNC", "/mnt/c")
	apptest.Property(t, func(t *rapid.T) { checkPath(t, texts.Draw(t, "text")) })
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`C:\a b\#é.ts`, "file:///c%3A/p", `\\?\UNC\s\x`, "vscode-remote://ssh-remote%2Bbox/p", "../a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkPath(t, text) })
}

func BenchmarkRow(b *testing.B) {
	for name, folderURI := range map[string]string{"posix": "vscode-remote://ssh-remote%2Bbox/home/me/shop", "windows": "file:///c%3A/Users/me/shop"} {
		folder, uri := paths.FromURI(folderURI), folderURI+"/src/cart/total.ts"
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				relative, _ := paths.FromURI(uri).Within(folder)
				_ = folder.Join(relative).String()
			}
		})
	}
}
