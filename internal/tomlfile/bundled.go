//go:build bundled

package tomlfile

import "errors"

// Merely importing the TOML library would add to what a bundle's visitors download.
var errBundled = errors.New("the engine of a bundle has no TOML")

// Read always fails.
func Read(string, int) ([]Setting, error) { return nil, errBundled }

// Parse always fails.
func Parse(string, []byte, int) ([]Setting, error) { return nil, errBundled }

// Encode always fails.
func Encode(map[string]any) ([]byte, error) { return nil, errBundled }
