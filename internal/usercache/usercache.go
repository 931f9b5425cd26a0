// Package usercache locates what the program keeps between runs for the user.
package usercache

import (
	"fmt"
	"os"
	"path/filepath"
)

// Path returns the place of name under $ALQUERQUE_CACHE or else in the user's cache.
func Path(name string) (string, error) {
	if dir := os.Getenv("ALQUERQUE_CACHE"); dir != "" {
		return filepath.Join(dir, name), nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for %s (%w): set ALQUERQUE_CACHE", name, err)
	}
	return filepath.Join(dir, "alquerque", name), nil
}
