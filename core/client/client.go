// Package client holds what the core knows about one connected agent.
package client

import (
	"context"
	"sync/atomic"

	"deskbridge/core/access"
	"deskbridge/core/paths"
)

// Client is one MCP session or, on the sessionless protocol, one credential.
type Client struct {
	Credential access.Credential
	// Lifetime ends when the client disconnects.
	Lifetime context.Context

	approved  atomic.Bool
	workspace atomic.Pointer[paths.Path]
}

// Approved reports whether the person admitted this tokenless connection to the window.
func (c *Client) Approved() bool { return c.approved.Load() }

// Approve admits the connection.
func (c *Client) Approve() { c.approved.Store(true) }

// Workspace is the folder chosen with switch_workspace, or the zero path.
func (c *Client) Workspace() paths.Path {
	if chosen := c.workspace.Load(); chosen != nil {
		return *chosen
	}
	return paths.Path{}
}

// SwitchWorkspace chooses where calls without an absolute path go.
func (c *Client) SwitchWorkspace(folder paths.Path) { c.workspace.Store(&folder) }

// Caller is a client in the middle of one call.
type Caller struct {
	*Client
	// Name is what the client calls itself. Nothing vouches for it.
	Name string
	// Roots asks for the client's directories as file URIs. A client that does not offer them has none.
	Roots func(context.Context) ([]string, error)
	// Progress tells the client what the call is waiting for. It is nil if the client did not ask for progress.
	Progress func(message string)
}

// Directory is where the agent works, on its credential's host, or the zero path.
func (c Caller) Directory(ctx context.Context) (paths.Path, error) {
	roots, err := c.Roots(ctx)
	for _, root := range roots {
		if directory, err := paths.Parse(root, c.Credential.Host, paths.Path{}); err == nil {
			return directory, nil
		}
	}
	return paths.Path{}, err
}

// Report sends a progress message, if the client asked for them.
func (c Caller) Report(message string) {
	if c.Progress != nil {
		c.Progress(message)
	}
}
