package intel

import (
	"context"
	"slices"
	"strings"

	"deskbridge/core/language"
	"deskbridge/core/paths"
	"deskbridge/core/protocol"
)

// ask puts a question about a file to its server, once that is up to date and ready.
func ask[Params, Item any](ctx context.Context, c *Call, file paths.Path, method protocol.EditorRequest[Params, []Item], params Params) ([]Item, error) {
	var items []Item
	err := c.withServer(ctx, file, func(s *server) error {
		return s.ask(ctx, c, file, func() (found bool, err error) {
			items, err = method.Call(ctx, c.conn, params)
			return len(items) > 0, err
		})
	})
	return items, err
}

// Locations follows a symbol.
func (c *Call) Locations(ctx context.Context, kind language.LocationKind, at language.Point) ([]language.Location, error) {
	query := func() ([]language.Location, error) {
		return ask(ctx, c, at.File, protocol.GetLocations, protocol.LocationQuery{Point: at, Kind: kind})
	}
	if kind != language.References && kind != language.Implementation {
		return query()
	}
	if err := c.reachUsers(ctx, at.File); err != nil {
		return nil, err
	}
	search := straySearch[language.Location]{query: query, filesOf: func(found language.Location) []paths.Path { return []paths.Path{found.File} }}
	found, err := search.runAt(ctx, c, at)
	seen := map[language.Point]bool{}
	return keep(found, func(location language.Location) (first bool) {
		first, seen[location.Point()] = !seen[location.Point()], true
		return first
	}), err
}

// Outline is a file's declarations, in the order of the file.
func (c *Call) Outline(ctx context.Context, file paths.Path) ([]language.Symbol, error) {
	if err := c.displaceOutline(ctx, file); err != nil {
		return nil, err
	}
	// An outline needs no project, so only an empty one can be for want of a ready server.
	var symbols []language.Symbol
	err := c.withServer(ctx, file, func(*server) (err error) {
		symbols, err = protocol.GetOutline.Call(ctx, c.conn, protocol.OneFile{File: file})
		return err
	})
	if err == nil && len(symbols) == 0 {
		symbols, err = ask(ctx, c, file, protocol.GetOutline, protocol.OneFile{File: file})
	}
	arrange(symbols, file)
	return symbols, err
}

func arrange(symbols []language.Symbol, file paths.Path) {
	slices.SortStableFunc(symbols, func(a, b language.Symbol) int { return a.Range.Start.Compare(b.Range.Start) })
	for i := range symbols {
		symbols[i].File = file
		arrange(symbols[i].Children, file)
	}
}

// Search asks every server, after getting each to load its projects.
func (c *Call) Search(ctx context.Context, query string) ([]language.Symbol, error) {
	sources, err := c.SourceFiles(ctx)
	if err != nil {
		return nil, err
	}
	servers := c.byServer(sources)
	for s, served := range servers {
		if err := c.loadProjects(ctx, s, served); err != nil {
			return nil, err
		}
	}
	search := straySearch[language.Symbol]{
		mentions: func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(query)) },
		query: func() ([]language.Symbol, error) {
			return protocol.SearchSymbols.Call(ctx, c.conn, protocol.SymbolQuery{Query: query})
		},
		filesOf: func(found language.Symbol) []paths.Path { return []paths.Path{found.File} },
	}
	for _, served := range servers {
		if t, isTypeScript := c.serverFor(served[0]).dialect.(*typeScript); isTypeScript {
			return search.run(ctx, c, t)
		}
	}
	return search.query()
}

// loadProjects gets a server to load every project that holds some of its sources.
func (c *Call) loadProjects(ctx context.Context, s *server, served []paths.Path) error {
	anchors, err := s.anchors(ctx, c, served)
	if err != nil {
		return err
	}
	if _, err := c.hold(ctx, anchors...); err != nil {
		return err
	}
	for _, anchor := range anchors {
		err := c.withServer(ctx, anchor, func(s *server) error {
			return s.ask(ctx, c, anchor, func() (bool, error) { return true, nil })
		})
		if ctx.Err() != nil || !c.info().Trusted {
			return err
		}
		if err != nil {
			c.note("no language server is ready for " + anchor.Ext() + " files, so they were not searched")
		}
	}
	return nil
}

func (e *Engine) byServer(files []paths.Path) map[*server][]paths.Path {
	groups := map[*server][]paths.Path{}
	for _, file := range files {
		s := e.serverFor(file)
		groups[s] = append(groups[s], file)
	}
	return groups
}
