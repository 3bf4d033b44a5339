// Package secret knows which files must never be quoted in an answer.
package secret

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"deskbridge/core/paths"
)

var (
	builtIn = []string{
		".env", ".env.*", "*.env", ".envrc", ".dev.vars", ".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".htpasswd",
		".git-credentials", "credentials", "credentials.json", ".credentials.json", "secrets.{json,yaml,yml,toml}",
		"*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,tfvars,tfstate}", "id_{rsa,dsa,ecdsa,ed25519}{,_sk}",
		".{ssh,gnupg,aws,kube,deskbridge}/**", ".docker/config.json", ".git/config",
	}
	// templates are committed to show which variables exist, and hold no values.
	templates = []string{".env.{example,sample,template,dist}"}
)

// Filter matches the built-in patterns and the person's own, in any letter case. The zero value has only the former.
type Filter struct{ own []string }

// NewFilter adds glob patterns. One matches at any depth, and a directory's covers what is in it.
func NewFilter(patterns []string) (Filter, error) {
	var filter Filter
	for _, pattern := range patterns {
		cleaned := strings.Trim(strings.TrimPrefix(normalize(strings.TrimSpace(pattern)), "./"), "/")
		if cleaned == "" || strings.HasPrefix(cleaned, "!") || !doublestar.ValidatePattern(cleaned) {
			return Filter{}, fmt.Errorf("denyPatterns has %q, which is not a glob pattern", pattern)
		}
		filter.own = append(filter.own, cleaned, cleaned+"/**")
	}
	return filter, nil
}

// Covers reports whether the file's content is secret.
func (f Filter) Covers(file paths.Path) bool {
	name := strings.TrimPrefix(normalize(file.String()), "/")
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated("**/"+pattern, name) }
	if slices.ContainsFunc(f.own, matches) {
		return true
	}
	return slices.ContainsFunc(builtIn, matches) && !slices.ContainsFunc(templates, matches)
}

func normalize(text string) string { return strings.ToLower(strings.ReplaceAll(text, `\`, "/")) }
