// Package paths is the one place that converts between what agents type, what editors send and what a disk takes.
// It works on text alone, because a path often belongs to another machine with another operating system.
package paths

import (
	"cmp"
	"path"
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

// Absolute reads an absolute POSIX, drive or UNC path on host. It reports false for anything else.
func Absolute(host Host, text string) (Path, bool) {
	if share, ok := strings.CutPrefix(text, `\\?\UNC\`); ok {
		text = `\\` + share
	}
	text = strings.TrimPrefix(text, `\\?\`)
	if strings.HasPrefix(text, "/") && !startsWithDrive(text[1:]) {
		// Cleaning can uncover a drive, as in "/./C:".
		if text = path.Clean(text); !startsWithDrive(text[1:]) {
			return Path{host: host, slashed: text}, true
		}
	}
	if drive := strings.TrimPrefix(text, "/"); startsWithDrive(drive) {
		return under(host, "/"+strings.ToLower(drive[:2]), toSlashes(drive[2:])), true
	}
	if share, ok := strings.CutPrefix(text, `\\`); ok {
		// The servers "." and "?" are Windows' device namespaces.
		if server, rest, _ := strings.Cut(toSlashes(share), "/"); strings.Trim(server, ".?") != "" {
			return under(host, "//"+strings.ToLower(server), rest), true
		}
	}
	return Path{}, false
}

func startsWithDrive(text string) bool {
	return len(text) >= 2 && text[1] == ':' && isLetter(text[0]) && (len(text) == 2 || text[2] == '/' || text[2] == '\\')
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// fromMount respells WSL's "/mnt/c/a" and Git Bash's "/c/a" as "/c:/a".
func fromMount(slashed string) string {
	mount := strings.TrimPrefix(slashed, "/mnt")
	if len(mount) >= 2 && mount[0] == '/' && isLetter(mount[1]) && (len(mount) == 2 || mount[2] == '/') {
		return mount[:2] + ":" + mount[2:]
	}
	return slashed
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
	return strings.HasPrefix(p.slashed, "//") || p.OnDisk() && startsWithDrive(p.slashed[1:])
}

// OnFileServer reports whether the path is a UNC path.
func (p Path) OnFileServer() bool { return strings.HasPrefix(p.slashed, "//") }

// Name is the last element.
func (p Path) Name() string { return path.Base(p.slashed + p.virtual) }

// Ext is the lower-case extension of the last element, with its dot.
func (p Path) Ext() string { return strings.ToLower(path.Ext(p.Name())) }

// Dir is the parent directory. A root is its own parent.
func (p Path) Dir() Path { return p.Join("..") }

// Join appends a relative path, written with the separators of p's platform or with slashes.
// A path that is on no disk has no neighbours, and comes back unchanged.
func (p Path) Join(relative string) Path {
	switch {
	case !p.OnDisk():
		return p
	case p.isWindows():
		server, rest, _ := strings.Cut(p.slashed[2:], "/")
		return under(p.host, p.slashed[:2+len(server)], rest+"/"+toSlashes(relative))
	}
	joined, _ := Absolute(p.host, p.slashed+"/"+relative)
	return joined
}

// Within gives p relative to folder, with slashes, if folder holds it. The folder itself gives ".".
func (p Path) Within(folder Path) (string, bool) {
	if p.host != folder.host || !p.OnDisk() || !folder.OnDisk() {
		return "", false
	}
	own, prefix := p.slashed, strings.TrimSuffix(folder.slashed, "/")
	if folder.isWindows() {
		own = fromMount(own)
	} else if p.isWindows() {
		return "", false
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
