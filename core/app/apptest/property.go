package apptest

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same thousands of cases at every run. The Fuzz targets look for new ones.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			Must(t, option.Value.Set(value))
		}
	}
	rapid.Check(t, property)
}

// Joined makes text from pieces, which reaches a parser's corners sooner than random characters do.
func Joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), func(drawn []string) string { return strings.Join(drawn, "") })
}
