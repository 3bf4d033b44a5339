// Package home finds the directory that holds all of Deskbridge's state and configuration.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// Variable overrides the directory.
const Variable = "DESKBRIDGE_HOME"

// Dir is the directory, created for its owner alone if it is missing.
func Dir() (string, error) {
	dir := os.Getenv(Variable)
	if dir == "" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w: set %s to a private directory", err, Variable)
		}
		dir = filepath.Join(userHome, ".deskbridge")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot create the state directory (%s changes it): %w", Variable, err)
	}
	return filepath.Abs(dir)
}
