package secret_test

import (
	"testing"

	"deskbridge/core/app/apptest"
	"deskbridge/core/paths"
	"deskbridge/core/secret"
)

func check(t *testing.T, filter secret.Filter, want bool, files ...string) {
	t.Helper()
	for _, text := range files {
		file, ok := paths.Absolute(paths.Local, text)
		if !ok {
			file = paths.FromURI(text)
		}
		if filter.Covers(file) != want {
			t.Errorf("%q: covered is %v", text, !want)
		}
	}
}

func TestBuiltIn(t *testing.T) {
	check(t, secret.Filter{}, true,
		"/p/.env", "/p/a/.ENV.Local", "/p/.env-prod", "/p/prod.env", "/p/.env.example.local", "/p/tls.KEY", "/p/id_ed25519", "/p/.git/config",
		"/h/.ssh", "/h/.ssh/a/.env.example", "/h/.ſſh/config", "/h/.deskbridge/access.json", "/p/terraform.tfstate.backup",
		`C:\p\.env`, `C:\p\id_rsa. `, `C:\p\a.pem::$DATA`, `\\s\h\.aws.\config`, "git:/p/%2Eenv?%7B%22ref%22%7D")
	check(t, secret.Filter{}, false,
		"", "/", "/p/.env.example", "/p/env.ts", "/p/.environment", "/p/.env/lib/a.py", "/p/id_rsa.pub", "/p/key.ts", "/p/config",
		"/p/credentials/a.go", "/p/a.git/config", `C:\p\a.ts`, "untitled:1")
}

func TestOwnPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, covered, open string }{
		{"private", "/p/a/Private/b/c.ts", "/p/private.ts"},
		{"private", "/p/private", "/p/unprivate/a"},
		{" ./private/ ", "/p/private/a", "/p/a"},
		{"*.CSV", "/p/a/b.csv", "/p/a.csv.ts"},
		{"data/**/raw-?.{csv,json}", "/p/data/x/y/raw-1.json", "/p/x/raw-1.json"},
		{"data/**", "/p/data/x/y", "/p/database/y"},
		{"data/*.ts", "/p/data/a.ts", "/p/data/x/a.ts"},
		{"{a,b}.ts", "/p/b.ts", "/p/c.ts"},
		{`keys\*.txt`, `C:\p\keys\a.txt`, `C:\p\a.txt`},
		{`C:\Users\me\tax`, `c:\users\me\tax\a`, `d:\users\me\tax\a`},
		{"/srv/app/conf", "/srv/app/conf/a", "/srv/conf/a"},
		{"~/tax", "/home/me/tax/a", "/home/me/a"},
		{"../tax", "/home/me/tax/a", "/home/me/a"},
		{"résumé", "/p/re\u0301sume\u0301/a", "/p/resume/a"},
		{"**/.env.example", "/p/.env.example", "/p/.env.sample"},
	} {
		filter, err := secret.NewFilter([]string{c.pattern})
		apptest.Must(t, err)
		check(t, filter, true, c.covered)
		check(t, filter, false, c.open)
	}
	for _, pattern := range []string{"", ".", "!keep", "[a", "keys\new"} {
		_, err := secret.NewFilter([]string{pattern})
		apptest.Contains(t, err, "not a glob pattern")
	}
}

func BenchmarkCovers(b *testing.B) {
	filter, _ := secret.NewFilter([]string{"private", "*.csv", "data/**/raw-*"})
	for name, uri := range map[string]string{"posix": "file:///home/me/shop/src/cart/Total.ts", "windows": "file:///c%3A/Users/me/shop/src/cart/Total.ts"} {
		file := paths.FromURI(uri)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				filter.Covers(file)
			}
		})
	}
}
