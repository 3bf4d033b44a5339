package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
func (c *Config) Apply(document []byte) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), document)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	// The line end lets a file finish with a comment.
	if text, err = hujson.Standardize(append(text, '\n')); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(c)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("%s cannot be this %s: it takes a value of type %s", mismatch.Field, mismatch.Value, mismatch.Type)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return c.Validate()
}
