package paths

import (
	"fmt"
	"net/url"
	"strings"
)

const (
	fileScheme   = "file"
	remoteScheme = "vscode-remote"

	// maxLength is far above any real path. Resolving one takes time in the square of its length.
	maxLength = 8192
)

// Parse reads what an agent passes as a path: a URI, an absolute path on host, or a path relative to base.
func Parse(text string, host Host, base Path) (Path, error) {
	if len(text) > maxLength {
		return Path{}, fmt.Errorf("a path has at most %d bytes, and this one has %d", maxLength, len(text))
	}
	if text == "" || strings.ContainsRune(text, 0) {
		return Path{}, fmt.Errorf("%q is not a path", text)
	}
	if scheme, _, ok := strings.Cut(text, ":/"); ok && (strings.EqualFold(scheme, fileScheme) || scheme == remoteScheme) {
		parsed := FromURI(text)
		if !parsed.OnDisk() {
			return Path{}, fmt.Errorf("%q is not a well-formed file URI", text)
		}
		if scheme != remoteScheme {
			parsed.host = host
		}
		return parsed, nil
	}
	if absolute, ok := Absolute(host, text); ok {
		return absolute, nil
	}
	if base.IsZero() {
		return Path{}, fmt.Errorf("%q is relative, and your directory is not known: pass an absolute path", text)
	}
	return base.Join(text), nil
}

// FromURI reads a URI from an editor. One that names no file is kept as a virtual document.
func FromURI(uri string) Path {
	// url.Parse refuses the escapes that VS Code puts in an authority, such as "ssh-remote%2Bbox".
	scheme, rest, _ := strings.Cut(uri, ":")
	authority := ""
	if afterSlashes, ok := strings.CutPrefix(rest, "//"); ok {
		authority, rest, _ = strings.Cut(afterSlashes, "/")
		rest = "/" + rest
	}
	authority, authorityErr := url.PathUnescape(authority)
	rest, pathErr := url.PathUnescape(rest)

	host := Local
	switch {
	case authorityErr != nil || pathErr != nil || strings.ContainsRune(rest, 0):
		return Path{virtual: uri}
	case scheme == remoteScheme && authority != "":
		host = Host(strings.ToLower(authority))
		if share, ok := strings.CutPrefix(rest, "//"); ok {
			rest = `\\` + share
		}
	case !strings.EqualFold(scheme, fileScheme):
		return Path{virtual: uri}
	case authority != "" && authority != "localhost":
		rest = `\\` + authority + rest
	}
	if parsed, ok := Absolute(host, rest); ok {
		return parsed
	}
	return Path{virtual: uri}
}

// URI is the path as the editor on this machine knows it.
func (p Path) URI() string {
	if !p.OnDisk() {
		return p.virtual
	}
	escaped := (&url.URL{Path: p.slashed}).EscapedPath()
	switch {
	case p.host != Local:
		return remoteScheme + "://" + url.PathEscape(string(p.host)) + escaped
	case strings.HasPrefix(escaped, "//"):
		return fileScheme + ":" + escaped
	}
	return fileScheme + "://" + escaped
}

// MarshalText writes the path as a URI.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.URI()), nil }

// UnmarshalText reads a URI.
func (p *Path) UnmarshalText(uri []byte) error {
	*p = FromURI(string(uri))
	return nil
}
