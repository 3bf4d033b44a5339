//go:build unix

package workspace_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"deskbridge/core/app/apptest"
	"deskbridge/core/editor"
	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/protocol"
	"deskbridge/core/secret"
	"deskbridge/core/workspace"
)

// diskWindow is a local window that inspects files as it always does, and reads them with no extension.
type diskWindow struct {
	*editor.Window
	caveats []language.Caveat
}

func (w diskWindow) Begin() workspace.Session {
	standIn := apptest.NewWindow(paths.Local)
	standIn.Caveats = w.caveats
	return workspace.Session{Documents: diskReader{w.Window.Begin().Documents}, Language: standIn.Begin().Language}
}

type diskReader struct{ workspace.Documents }

func (diskReader) Read(_ context.Context, files []paths.Path) (documents []workspace.Document, _ error) {
	for _, file := range files {
		content, err := os.ReadFile(file.String())
		documents = append(documents, workspace.Document{Text: position.NewText(string(content)), Err: err})
	}
	return documents, nil
}

// plantTree makes the project "shop" with its neighbours, and gives their directory.
func plantTree(t *testing.T) paths.Path {
	root := apptest.Path(paths.Local, t.TempDir()).Real()
	for _, name := range []string{"shop/src/a.ts", "shop/.env", "shop/.env.example", "shop/TLS.KEY", "shop/hidden/b.ts", "shop-2/c.ts", "lib/d.ts", "lib/id_rsa"} {
		apptest.Must(t, os.MkdirAll(filepath.Dir(root.Join(name).String()), 0o700))
		apptest.Must(t, os.WriteFile(root.Join(name).String(), []byte(name), 0o600))
	}
	for link, target := range map[string]string{
		"shortcut": "shop", "shop/same.ts": "src/a.ts", "shop/env.ts": ".env", "shop/open": "hidden", "shop/out": "../lib",
		"shop/out.ts": "../lib/d.ts", "shop/key.ts": "../lib/id_rsa", "shop/dangling.ts": "../lib/new.ts", "shop/loop": "loop",
	} {
		apptest.Must(t, os.Symlink(target, root.Join(link).String()))
	}
	return root
}

func openFolder(t *testing.T, folder paths.Path, caveats ...language.Caveat) *workspace.Workspace {
	window := editor.NewWindow(nil)
	window.Update(protocol.WindowState{Folders: []paths.Path{folder}, RealFolders: []paths.Path{folder.Real()}, Trusted: true})
	secrets, err := secret.NewFilter([]string{"Hidden/"})
	apptest.Must(t, err)
	return workspace.New(diskWindow{window, caveats}, folder, secrets)
}

func TestResolveConfinesAndKeepsSecrets(t *testing.T) {
	root := plantTree(t)
	in := func(name string) string { return root.String() + "/" + name }
	for _, folder := range []string{"shop", "shortcut"} {
		w := openFolder(t, root.Join(folder))
		for want, texts := range map[error][]string{
			nil: {"src/a.ts", "src", ".", "same.ts", ".env.example", in("shop/src/a.ts"), in("shortcut/src/a.ts"), "../shop/src/a.ts"},
			workspace.ErrOutside: {
				"..", "../lib/d.ts", "src/../../shop-2/c.ts", in("shop-2/c.ts"), "out", "out/d.ts", "out/none.ts", "out.ts", "dangling.ts",
				"file://" + in("shop/%2E%2E/lib/d.ts"), "vscode-remote://ssh-remote+box" + in("shop/src/a.ts"),
			},
			workspace.ErrSecret:  {".env", ".ENV", "src/../.env/", "TLS.KEY", "env.ts", "key.ts", "hidden", "hidden/b.ts", "open/b.ts", "file://" + in("shop/%2Eenv")},
			workspace.ErrMissing: {"none.ts", "loop", "out/../lib/d.ts"},
		} {
			for _, text := range texts {
				if _, _, err := w.Resolve(t.Context(), text); !errors.Is(err, want) {
					t.Errorf("%s in %s: got %v, want %v", text, folder, err, want)
				}
			}
		}
		file, err := w.ResolveFile(t.Context(), in("shop/src/a.ts"))
		if err != nil || file != root.Join(folder+"/src/a.ts") || w.Name(file) != "src/a.ts" {
			t.Errorf("in %s the editor's spelling is %s, %v", folder, file, err)
		}
	}
}

func TestSourcesShowDependenciesButNoSecrets(t *testing.T) {
	root := plantTree(t)
	w := openFolder(t, root.Join("shop"))
	for name, shown := range map[string]bool{
		"shop/src/a.ts": true, "lib/d.ts": true, "shop/.env": false, "shop/env.ts": false, "shop/open/b.ts": false, "lib/id_rsa": false, "shop/key.ts": false,
	} {
		file := root.Join(name)
		sources, err := w.Sources(t.Context(), []paths.Path{file, file})
		if source := sources[file]; err != nil || (source.Text != nil) != shown || errors.Is(source.Err, workspace.ErrSecret) == shown {
			t.Errorf("%s: %+v, %v", name, source, err)
		}
	}
}

func TestCaveatsNameOnlyWhatMayBeShown(t *testing.T) {
	root := plantTree(t)
	w := openFolder(t, root.Join("shop"),
		language.Caveat{Text: "unsaved", Files: []paths.Path{root.Join("lib/d.ts"), root.Join("shop/.env"), root.Join("shop/src/a.ts")}},
		language.Caveat{Text: "elsewhere", Files: []paths.Path{root.Join("lib/d.ts")}})
	if got := w.Caveats(); got != "\nNote: unsaved: src/a.ts" {
		t.Errorf("got %q", got)
	}
}
