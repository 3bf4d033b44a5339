package code

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbridge/core/app/apptest"
	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/position"
	"deskbridge/core/secret"
	"deskbridge/core/server"
	"deskbridge/core/workspace"
)

func TestReadingToolsAreCheapToList(t *testing.T) {
	size := 0
	for _, offered := range append(slices.Clone(exploringTools), goToDefinition) {
		listed, err := json.Marshal(server.Describe(offered))
		apptest.Must(t, err)
		size += len(listed)
	}
	if t.Log(size); size > 6000 {
		t.Error("too many bytes in tools/list")
	}
}

// serverless has one file, and no language server: a query panics.
type serverless struct {
	workspace.Documents
	content string
}

var project = apptest.Path("box", "/home/me/project")

func (s serverless) Info() workspace.Info {
	return workspace.Info{Host: "box", Folders: []paths.Path{project}, RealFolders: []paths.Path{project}}
}

func (s serverless) Begin() workspace.Session { return workspace.Session{Documents: s} }

func (serverless) Inspect(_ context.Context, files []paths.Path) ([]workspace.Entry, error) {
	return []workspace.Entry{{Kind: workspace.File, Real: files[0]}}, nil
}

func (s serverless) Read(context.Context, []paths.Path) ([]workspace.Document, error) {
	return []workspace.Document{{Text: position.NewText(s.content)}}, nil
}

func TestAnExactTargetNeedsNoQuery(t *testing.T) {
	for content, wanted := range map[string]target{
		"'é京😀 add'; ‸add(); // add":       {Symbol: "add"},
		"add(‸add())":                     {Symbol: "add", Column: 6},
		"😀 ‸add":                          {Column: 3},
		"x = this.‸#x":                    {Symbol: "#x"},
		"a.Cut(); strings.‸Cut()":         {Symbol: "strings.Cut"},
		"func (c *Cart[T]) ‸Add() {}":     {Symbol: "Cart.Add"},
		"class Server {\r\n  async ‸run(": {Symbol: "Server.run"},
	} {
		source, want := marked(content)
		wanted.Path, wanted.Line = "file", want.Line+1
		got, err := wanted.locate(t.Context(), workspace.New(serverless{content: source.String()}, project, secret.Filter{}))
		if err != nil || got.Position != want {
			t.Errorf("%s gives %+v, %v", content, got, err)
		}
	}
}

func TestReferencesTakeAThirdOfJSON(t *testing.T) {
	w := workspace.New(serverless{}, project, secret.Filter{})
	apptest.Property(t, func(t *rapid.T) {
		var points []language.Point
		sources, asJSON := map[paths.Path]workspace.Document{}, 0
		for i := range rapid.IntRange(1, 5).Draw(t, "files") {
			file := project.Join(fmt.Sprintf("%s%d.ts", strings.Repeat("d/", rapid.IntRange(0, 6).Draw(t, "depth")), i))
			source := position.NewText("add " + apptest.Joined("add ", "\n", "something.long(", "京").Draw(t, "text"))
			sources[file] = workspace.Document{Text: source}
			for _, at := range occurrences(source, lineRange(0, source.LineCount()), "add") {
				location, _ := json.Marshal(map[string]any{"uri": file.On(paths.Local).URI(), "range": position.Range{Start: at, End: at}})
				points, asJSON = append(points, language.Point{File: file, Position: at}), asJSON+len(location)
			}
		}
		groups := groupByFile(w, points, sources)
		if answer := groups.compact("add: 10 references\n", ""); 3*len(answer) > asJSON {
			t.Fatalf("JSON takes %d bytes, and this %d:\n%s", asJSON, len(answer), answer)
		}
	})
}

func TestLongPathsShareTheirDirectory(t *testing.T) {
	const directory = "packages/storefront/src/features/checkout/components/"
	points := []language.Point{{File: project.Join(directory + "a.ts")}, {File: project.Join(directory + "b.ts")}}
	if got := groupByFile(workspace.New(serverless{}, project, secret.Filter{}), points, nil).compact("", ""); got != directory+"\n a.ts 1:1\n b.ts 1:1" {
		t.Error(got)
	}
}

func TestTreeMarksCyclesBetweenBranches(t *testing.T) {
	edges := map[string]string{"a": "b c d", "b": "c", "c": "b", "d": "c"}
	var nodeFor func(string) *node
	nodeFor = func(name string) *node {
		return &node{key: language.Point{File: project.Join(name)}, row: name, expand: func(context.Context) (children []*node, _ error) {
			for child := range strings.FieldsSeq(edges[name]) {
				children = append(children, nodeFor(child))
			}
			return children, nil
		}}
	}
	root := nodeFor("a")
	root.children, _ = root.expand(t.Context())
	if got, err := drawTree(t.Context(), root, 10, 0); err != nil || got != "a\n b\n  c (cycle)\n c\n  b (cycle)\n d\n  c (expanded elsewhere)" {
		t.Error(got, err)
	}
}
