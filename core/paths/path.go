// Package paths is the one place that converts between what agents type, what editors send and what a disk takes.
// It works on text alone, because a path often belongs to another machine with another operating system.
package paths

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Path is a cleaned absolute path on this machine or on a remote host. The zero value means "unknown".
type Path struct {
	host    Host
	slashed string // "/home/a", "/c:/a" or "//server/share/a"
	virtual string // the whole URI of a document that is on no disk, such as "untitled:1"
}

var (
	drivePrefix = regexp.MustCompile(`^/?([A-Za-z]):(?:[/\\]|$)`)
	wslMount    = regexp.MustCompile(`^/mnt/([a-z])(?:/|$)`)
)

// Absolute reads an absolute POSIX, drive or UNC path on host. It reports false for anything else.
func Absolute(host Host, text string) (Path, bool) {
	text = strings.TrimPrefix(strings.Replace(text, `\\?\UNC\`, `\\`, 1), `\\?\`)
	if drive := drivePrefix.FindStringSubmatch(text); drive != nil {
		return under(host, "/"+strings.ToLower(drive[1])+":", toSlashes(text[len(drive[0]):])), true
	}
	if share, ok := strings.CutPrefix(text, `\\`); ok {
		server, rest, _ := strings.Cut(toSlashes(share), "/")
		return under(host, "//"+strings.ToLower(server), rest), server != ""
	}
	if strings.HasPrefix(text, "/") {
		return Path{host: host, slashed: path.Clean(text)}, true
	}
	return Path{}, false
}

// under cleans rest by itself, so that ".." cannot climb out of a drive or a server.
func under(host Host, root, rest string) Path {
	return Path{host: host, slashed: root + strings.TrimSuffix(path.Clean("/"+rest), "/")}
}

func toSlashes(text string) string { return strings.ReplaceAll(text, `\`, "/") }

// IsZero reports whether the path is unknown.
func (p Path) IsZero() bool { return p == Path{} }

// OnDisk reports whether the path names a file, as opposed to an unsaved or generated document.
func (p Path) OnDisk() bool { return p.slashed != "" }

// Host is the machine that holds the path.
func (p Path) Host() Host { return p.host }

// On is the same path on another host.
func (p Path) On(host Host) Path {
	p.host = host
	return p
}

func (p Path) isWindows() bool {
	return strings.HasPrefix(p.slashed, "//") || drivePrefix.MatchString(p.slashed)
}

// Name is the last element.
func (p Path) Name() string { return path.Base(p.slashed + p.virtual) }

// Ext is the lower-case extension of the last element, with its dot.
func (p Path) Ext() string { return strings.ToLower(path.Ext(p.Name())) }

// Dir is the parent directory. A root is its own parent.
func (p Path) Dir() Path { return p.Join("..") }

// Join appends a relative path, written with the separators of p's platform or with slashes.
func (p Path) Join(relative string) Path {
	if !p.isWindows() {
		return Path{host: p.host, slashed: path.Join(p.slashed, relative)}
	}
	joined, _ := Absolute(p.host, p.String()+`\`+relative)
	return joined
}

// Within gives p relative to folder, with slashes, if folder holds it. The folder itself gives ".".
func (p Path) Within(folder Path) (string, bool) {
	if p.host != folder.host || !p.OnDisk() || !folder.OnDisk() {
		return "", false
	}
	own, prefix := p.slashed, strings.TrimSuffix(folder.slashed, "/")
	if folder.isWindows() {
		own = wslMount.ReplaceAllString(own, "/$1:/")
	}
	if len(own) < len(prefix) || !folder.sameSpelling(own[:len(prefix)], prefix) {
		return "", false
	}
	rest := own[len(prefix):]
	if rest == "" || rest == "/" {
		return ".", true
	}
	return strings.CutPrefix(rest, "/")
}

// Same reports whether two paths name one file, going by spelling alone.
func (p Path) Same(other Path) bool {
	relative, ok := p.Within(other)
	return p == other || ok && relative == "."
}

func (p Path) sameSpelling(a, b string) bool {
	ignoresCase := p.isWindows() || p.host == Local && runtime.GOOS == "darwin"
	return a == b || ignoresCase && strings.EqualFold(a, b)
}

// String is the path as its own platform writes it.
func (p Path) String() string {
	switch {
	case !p.OnDisk():
		return p.virtual
	case strings.HasPrefix(p.slashed, "//"):
		return strings.ReplaceAll(p.slashed, "/", `\`)
	case p.isWindows():
		return p.slashed[1:3] + `\` + strings.ReplaceAll(strings.TrimPrefix(p.slashed[3:], "/"), "/", `\`)
	}
	return p.slashed
}

// Real resolves the symbolic links in a path on this machine. The part that does not exist is kept as it is.
// A remote path comes back unchanged: a folder of the same name here says nothing about it.
func (p Path) Real() Path {
	if p.host != Local || !p.OnDisk() {
		return p
	}
	if resolved, err := filepath.EvalSymlinks(p.String()); err == nil {
		if target, ok := Absolute(Local, resolved); ok {
			return target
		}
	}
	if parent := p.Dir(); parent != p {
		return parent.Real().Join(p.Name())
	}
	return p
}

// Unique copies a list without its repeats, keeping the order.
func Unique(list []Path) []Path {
	seen := make(map[Path]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(p Path) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
}

// Compare orders paths by their spelling.
func (p Path) Compare(other Path) int {
	return cmp.Or(cmp.Compare(p.host, other.host), cmp.Compare(p.slashed, other.slashed), cmp.Compare(p.virtual, other.virtual))
}
