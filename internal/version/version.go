// Package version names this build of the program.
package version

import (
	"fmt"
	"runtime/debug"
)

// release is set by the linker in release archives.
var release string

// String returns the release, or else the commit that the Go command recorded. It
// records none for "go run", or where GOFLAGS holds -buildvcs=false.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// FormatTooNew is the error for a file that a later release wrote.
func FormatTooNew(found, newest int64) error {
	return fmt.Errorf("format version %d is newer than this program reads (%d): upgrade alquerque", found, newest)
}
