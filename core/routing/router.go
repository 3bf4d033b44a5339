// Package routing picks the window that answers a call.
package routing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbridge/core/access"
	"deskbridge/core/client"
	"deskbridge/core/paths"
	"deskbridge/core/secret"
	"deskbridge/core/workspace"
)

// ErrNoEditor is the answer of every window tool when the core runs by itself.
var ErrNoEditor = errors.New("unavailable: no editor is attached to this Deskbridge. " +
	"Open the project in VS Code with the Deskbridge extension, and connect to the address in its status bar")

// Router knows the windows of this core.
type Router struct {
	Windows []workspace.Backend
	Secrets secret.Filter
}

// InReach lists the windows that a client may use.
func (r *Router) InReach(from *client.Client) []workspace.Backend {
	return slices.DeleteFunc(slices.Clone(r.Windows), func(window workspace.Backend) bool {
		switch from.Credential.Kind {
		case access.MachineToken:
			return false
		case access.HostToken:
			return window.Info().Host != from.Credential.Host
		default:
			return !from.Approved()
		}
	})
}

// Base is where a client's relative paths start: its chosen workspace, else its directory. It may be unknown.
func (r *Router) Base(ctx context.Context, caller client.Caller) (paths.Path, error) {
	if chosen := caller.Workspace(); !chosen.IsZero() {
		return chosen, nil
	}
	directory, err := caller.Directory(ctx)
	if approvedFor := r.InReach(caller.Client); caller.Credential.Kind == access.Tokenless && len(approvedFor) == 1 && !directory.IsZero() {
		// Nothing proves where such a client is, but the person admitted it to this window.
		directory = directory.On(approvedFor[0].Info().Host)
	}
	return directory, err
}

// Route finds the window that holds the first named path or, with none, the client's base.
func (r *Router) Route(ctx context.Context, caller client.Caller, named []string) (*workspace.Workspace, error) {
	windows := r.InReach(caller.Client)
	switch {
	case len(r.Windows) == 0:
		return nil, ErrNoEditor
	case len(windows) == 0:
		return nil, fmt.Errorf("no window of %s is at this address. Open the project there with Remote-SSH, "+
			"and forward to the port in that window's status bar", caller.Credential.Host.Label())
	}

	base, baseErr := r.Base(ctx, caller)
	host := base.Host()
	if base.IsZero() {
		host = caller.Credential.Host
		if only := windows[0].Info(); len(windows) == 1 {
			host = only.Host
			if len(only.Folders) > 0 && baseErr == nil {
				base = only.Folders[0]
			}
		}
	}

	target := base
	if named = slices.DeleteFunc(slices.Clone(named), func(path string) bool { return path == "" }); len(named) > 0 {
		var err error
		if target, err = paths.Parse(named[0], host, base); err != nil {
			return nil, errors.Join(err, baseErr)
		}
	} else if baseErr != nil {
		return nil, baseErr
	}
	window, err := holder(windows, target)
	if err != nil {
		return nil, err
	}
	return workspace.New(window, base, r.Secrets), nil
}

// holder is the window with the longest folder that holds target.
func holder(windows []workspace.Backend, target paths.Path) (workspace.Backend, error) {
	var best []workspace.Backend
	longest := -1
	for _, window := range windows {
		length := 0
		if _, folder, held := window.Info().Hold(target); held {
			length = len(folder.String())
		} else if !target.IsZero() {
			continue
		}
		if length > longest {
			best, longest = nil, length
		}
		if length == longest {
			best = append(best, window)
		}
	}
	switch len(best) {
	case 1:
		return best[0], nil
	case 0:
		return nil, fmt.Errorf("no editor window holds %s on %s. Open now: %s. Pass a path in there, or choose it with switch_workspace",
			target, target.Host().Label(), describe(windows))
	}
	return nil, fmt.Errorf("several windows could answer: %s. Choose one with switch_workspace", describe(best))
}

func describe(windows []workspace.Backend) string {
	descriptions := make([]string, len(windows))
	for i, window := range windows {
		descriptions[i] = window.Info().String()
	}
	return strings.Join(descriptions, "; ")
}
