// Package app assembles a core from its parts, the same way with or without an editor.
package app

import (
	"context"
	"net"
	"os"
	"strings"

	"deskbridge/core/access"
	"deskbridge/core/alert"
	"deskbridge/core/approval"
	"deskbridge/core/config"
	"deskbridge/core/paths"
	"deskbridge/core/routing"
	"deskbridge/core/secret"
	"deskbridge/core/server"
	"deskbridge/core/tool"
	"deskbridge/core/workspace"
)

// Product is what the binary was built with.
type Product struct {
	Version  string
	Toolsets tool.Toolsets
}

// Window is the editor that a core serves.
type Window interface {
	workspace.Backend
	alert.Screen
}

// Core is a server that holds its port.
type Core struct {
	Port   int
	Tokens *access.Store
	Desk   *alert.Desk

	listener net.Listener
	options  server.Options
}

// OpenTokens opens the token store, with the environment's fixed token if there is one.
func OpenTokens(homeDir string) (*access.Store, error) {
	return access.Open(homeDir, strings.TrimSpace(os.Getenv(access.TokenVariable)))
}

// Listen checks the configuration and takes a port. The window is nil with no editor.
func Listen(ctx context.Context, product Product, homeDir string, settings config.Config, window Window) (*Core, error) {
	toolsets, err := product.Toolsets.Select(settings.Toolsets)
	if err != nil {
		return nil, err
	}
	secrets, err := secret.NewFilter(settings.DenyPatterns)
	if err != nil {
		return nil, err
	}
	tokens, err := OpenTokens(homeDir)
	if err != nil {
		return nil, err
	}
	listener, err := server.Listen(ctx, settings.Bind, settings.Port)
	if err != nil {
		return nil, err
	}
	core := &Core{Port: listener.Addr().(*net.TCPAddr).Port, Tokens: tokens, listener: listener}

	// The state directory may lie inside a workspace, where it would hand any admitted agent this machine's token.
	tokenFile, _ := paths.Absolute(paths.Local, tokens.File())
	router := &routing.Router{Secrets: secrets.With(tokenFile, tokenFile.Real())}
	var screen alert.Screen
	if window != nil {
		router.Windows, screen = []workspace.Backend{window}, window
	}
	core.Desk = alert.NewDesk(screen, homeDir, settings)
	core.options = server.Options{
		Tokens: tokens, Toolsets: toolsets, Bind: settings.Bind, AllowHosts: settings.AllowHosts,
		Runner: &tool.Runner{
			Router: router, Alerts: core.Desk,
			Gate:   approval.NewGate(tokens, core.Desk, func() string { return window.Info().String() }),
			Server: tool.ServerInfo{Version: product.Version, Address: listener.Addr().String(), Toolsets: toolsets.Names()},
		},
	}
	return core, nil
}

// Serve answers until ctx ends.
func (c *Core) Serve(ctx context.Context) error {
	defer c.Desk.Close()
	return server.Serve(ctx, c.listener, c.options)
}
