package intel

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

func (g *gopls) diagnose(ctx context.Context, c *Call, request diagnosis) ([]language.FileDiagnostics, error) {
	files := keep(request.files, func(file paths.Path) bool { return request.named || !c.isIgnoredByGo(file) })
	if len(files) == 0 {
		return nil, nil
	}
	unchecked, err := c.holdForGopls(ctx, files)
	if err != nil {
		return nil, err
	}
	published, settled, err := g.publishAll(ctx, c, files, request.until)
	if err != nil {
		return nil, err
	}

	// With a module file that it cannot read, gopls checks nothing else.
	for _, known := range published.Files {
		if isModuleFile(known.File) && len(language.AtLeast(language.Error, known.Diagnostics)) > 0 {
			for _, file := range files {
				if _, within := file.Within(known.File.Dir()); within {
					unchecked[file] = "gopls needs the error in " + known.File.Name() + " mended first"
				}
			}
		}
	}

	var results []language.FileDiagnostics
	add := func(file paths.Path, diagnostics []language.Diagnostic) {
		result := language.FileDiagnostics{File: file, Diagnostics: diagnostics, Unchecked: unchecked[file]}
		if !settled {
			result.Unchecked = outOfTime
		}
		results = append(results, result)
	}
	clean := setOf(files)
	for _, known := range published.Files {
		if g.minds(known.File) {
			delete(clean, known.File)
			add(known.File, known.Diagnostics)
		}
	}
	for file := range clean {
		add(file, nil)
	}
	return results, nil
}

// publishAll repeats the command until a round publishes nothing, since its reply can overtake what it published.
func (g *gopls) publishAll(ctx context.Context, c *Call, files []paths.Path, until time.Time) (published protocol.Published, settled bool, err error) {
	uris := make([]string, len(files))
	for i, file := range files {
		uris[i] = file.On(paths.Local).URI() // as the server's own machine sees it
	}
	for round := 0; round < 2 || time.Now().Before(until); round++ {
		if err := g.command(ctx, c, files[0], "gopls.diagnose_files", map[string]any{"Files": uris}); err != nil {
			return published, false, err
		}
		reports := published.Reports
		if published, err = c.published(ctx); err != nil || round > 0 && published.Reports == reports {
			return published, err == nil, err
		}
	}
	return published, false, nil
}

var (
	// platformSuffix is the part of a name that restricts a file to one system or processor.
	platformSuffix = regexp.MustCompile(`_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|` +
		`wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?:_test)?\.go$`)
	buildConstraint = regexp.MustCompile(`(?m)^//go:build `)
)

// holdForGopls opens what gopls would otherwise pass over: it vets a package only while one of its files is open,
// and sees a file outside the default build only while that is. It gives the files that this leaves unchecked.
func (c *Call) holdForGopls(ctx context.Context, files []paths.Path) (map[paths.Path]string, error) {
	if len(files) <= maxNudges {
		return c.holdAll(ctx, files, map[paths.Path]string{})
	}
	documents, err := c.Read(ctx, files)
	if err != nil {
		return nil, err
	}
	var special, ordinary []paths.Path
	covered := map[paths.Path]bool{}
	for i, file := range files {
		source := documents[i].Text
		header := ""
		if source != nil {
			header, _, _ = strings.Cut(source.String(), "\npackage ")
		}
		switch {
		case c.isIgnoredByGo(file) || platformSuffix.MatchString(file.Name()) || buildConstraint.MatchString(header):
			special = append(special, file)
		case !covered[file.Dir()]:
			covered[file.Dir()], ordinary = true, append(ordinary, file)
		}
	}

	unchecked := map[paths.Path]string{}
	room := min(len(special), maxHeld/2)
	for _, file := range special[room:] {
		unchecked[file] = "gopls checks a file with build constraints only while it is open: name fewer at once"
	}
	if len(ordinary) > maxHeld-room {
		c.note("with this many Go packages, all were compiled but only some were vetted")
	}
	return c.holdAll(ctx, slices.Concat(special[:room], ordinary[:min(len(ordinary), maxHeld-room)]), unchecked)
}

// holdAll adds the files that will not open to unchecked.
func (c *Call) holdAll(ctx context.Context, files []paths.Path, unchecked map[paths.Path]string) (map[paths.Path]string, error) {
	outcomes, err := c.hold(ctx, files...)
	for i, outcome := range outcomes {
		unchecked[files[i]] = outcome.Error
	}
	return unchecked, err
}

// isIgnoredByGo reports whether the go command leaves a file out of "./...".
func (c *Call) isIgnoredByGo(file paths.Path) bool {
	return slices.ContainsFunc(c.stepsTo(file), func(name string) bool {
		return name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
	})
}
