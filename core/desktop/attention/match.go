package attention

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

type windowID uintptr

type topLevel struct {
	id    windowID
	pid   int
	title string
}

// A scene is the desktop at one moment.
type scene struct {
	windows    []topLevel
	foreground windowID
	ancestors  []int // of this process, nearest first
	// partial is true under XWayland, which does not list native Wayland windows.
	partial bool
}

// editor finds the one window that is the editor's.
func (s scene) editor(hint Hint, remembered topLevel) (topLevel, error) {
	for _, w := range s.windows {
		// The pid guards against a reused id.
		if w.id == remembered.id && w.pid == remembered.pid {
			return w, nil
		}
	}
	switch matches := s.matching(hint); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return topLevel{}, fmt.Errorf("%d windows are titled %q; focus the right one once to settle it", len(matches), hint.title())
	case s.partial:
		return topLevel{}, ErrUnsupported
	}
	return topLevel{}, fmt.Errorf("no window is titled %q", hint.title())
}

// focusedEditor returns the foreground window, unless focus has evidently moved on.
func (s scene) focusedEditor(hint Hint) (topLevel, bool) {
	candidates := s.matching(hint)
	if len(candidates) == 0 && !s.partial {
		// The person has changed the title's format.
		candidates = s.ofNearestAncestor(s.windows)
	}
	for _, w := range candidates {
		if w.id == s.foreground {
			return w, true
		}
	}
	return topLevel{}, false
}

func (s scene) matching(hint Hint) []topLevel {
	editors := filter(s.windows, func(w topLevel) bool { return hasSegment(w.title, hint.AppName) })
	// An editor in a browser belongs to no ancestor; any other editor's windows all do.
	if ours := s.ofNearestAncestor(editors); len(ours) > 0 {
		editors = ours
	}
	return filter(editors, func(w topLevel) bool { return hint.Workspace == "" || hasSegment(w.title, hint.Workspace) })
}

func (s scene) ofNearestAncestor(windows []topLevel) []topLevel {
	for _, pid := range s.ancestors {
		if owned := filter(windows, func(w topLevel) bool { return w.pid == pid }); len(owned) > 0 {
			return owned
		}
	}
	return nil
}

func filter(windows []topLevel, keep func(topLevel) bool) []topLevel {
	return slices.DeleteFunc(slices.Clone(windows), func(w topLevel) bool { return !keep(w) })
}

const separator = " - "

// hasSegment reports whether segment is a whole part of a title such as "a.go - shop - Code".
func hasSegment(title, segment string) bool {
	undecorate := strings.NewReplacer(" — ", separator, " – ", separator, "● ", "",
		"[Extension Development Host] ", "", " [Administrator]", "", " [Superuser]", "", " [Unsupported]", "")
	return segment != "" && strings.Contains(separator+undecorate.Replace(title)+separator, separator+undecorate.Replace(segment)+separator)
}

func (h Hint) title() string {
	return strings.TrimPrefix(h.Workspace+separator+h.AppName, separator)
}

// ancestors follows parentOf, which gives 0 for an unknown process, up from this one.
func ancestors(parentOf func(pid int) int) []int {
	var chain []int
	// Windows reuses the ids of dead parents, which can close a loop.
	for pid := parentOf(os.Getpid()); pid > 0 && !slices.Contains(chain, pid); pid = parentOf(pid) {
		chain = append(chain, pid)
	}
	return chain
}
