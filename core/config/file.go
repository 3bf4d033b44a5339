package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Load reads the named file or, with no name, the config.json in homeDir if there is one.
func Load(homeDir, file string) (Config, error) {
	loaded, optional := Default(), file == ""
	if optional {
		file = filepath.Join(homeDir, "config.json")
	}
	content, err := os.ReadFile(file)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return loaded, nil
	}
	if err != nil {
		return Config{}, err
	}
	if err := loaded.Apply(content); err != nil {
		return Config{}, fmt.Errorf("%s: %w", file, err)
	}
	return loaded, nil
}

// Apply overrides the keys that a JSON document sets. Comments, trailing commas and a byte order mark are fine.
// Deny patterns add up, so that setting one in the editor cannot uncover what config.json hides.
func (c *Config) Apply(document []byte) error {
	text, err := plainJSON(document)
	if err != nil || text == nil {
		return err
	}
	// A newer file is told apart from a misspelt one before its keys are judged.
	var format struct{ Version int }
	if json.Unmarshal(text, &format) == nil && format.Version > formatVersion {
		return fmt.Errorf("version is %d, from a newer Deskbridge: upgrade this one", format.Version)
	}

	denied := c.DenyPatterns
	c.DenyPatterns = nil
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(c)
	c.DenyPatterns = slices.Concat(denied, c.DenyPatterns)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be this %s: it takes %s", cmp.Or(mismatch.Field, "the content"), mismatch.Value, kinds[mismatch.Type.Kind()])
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return c.Validate()
}

var kinds = map[reflect.Kind]string{
	reflect.Int: "a whole number", reflect.Float64: "a number", reflect.Bool: "true or false", reflect.String: "text in quotes",
	reflect.Slice: "a list in [ ]", reflect.Map: "an object in { }", reflect.Struct: "an object in { }",
}

// plainJSON gives nil for a document with nothing but comments and space.
func plainJSON(document []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), document)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) || bytes.ContainsRune(text, 0) {
		return nil, errors.New("the text is not UTF-8: save it in that encoding")
	}
	// The line end lets a file finish with a comment.
	text = append(text, '\n')
	parsed, err := hujson.Parse(text)
	if err != nil {
		if padded, err := hujson.Parse(append(text, '0')); err == nil && padded.StartOffset == len(text) {
			return nil, nil
		}
		reason := strings.TrimPrefix(err.Error(), "hujson: ")
		if strings.Contains(reason, `invalid literal: "`) && strings.Contains(reason, `\`) {
			reason += `. Write a path with / or \\`
		}
		return nil, errors.New(reason)
	}
	if key := repeatedKey(parsed); key != "" {
		return nil, fmt.Errorf("the key %q is there twice: keep one", key)
	}
	parsed.Standardize()
	// Written out again, the 9847.0 of a script is a whole number.
	var content any
	if err := json.Unmarshal(parsed.Pack(), &content); err != nil {
		return nil, err
	}
	return json.Marshal(content)
}

// repeatedKey finds a key whose first value the decoder would drop in silence.
func repeatedKey(document hujson.Value) string {
	for value := range document.All() {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			continue
		}
		seen := map[string]bool{}
		for _, member := range object.Members {
			key := member.Name.Value.(hujson.Literal).String()
			if seen[strings.ToLower(key)] {
				return key
			}
			seen[strings.ToLower(key)] = true
		}
	}
	return ""
}
