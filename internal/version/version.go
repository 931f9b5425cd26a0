// Package version names this build of the program.
package version

import (
	"fmt"
	"runtime/debug"
)

// release is set by the linker in release archives.
var release string

// String returns the release, or else what the Go toolchain knows of the source.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return fromBuild(info)
	}
	return "devel"
}

// fromBuild names a build from a clone by its commit. "go run" records none.
func fromBuild(info *debug.BuildInfo) string {
	if info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	name := "devel"
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			name += fmt.Sprintf("-%.12s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			name += "+dirty"
		}
	}
	return name
}

// FormatTooNew is the error for a file that a later release wrote.
func FormatTooNew(found, newest int64) error {
	return fmt.Errorf("format version %d is newer than this program reads (%d): upgrade alquerque", found, newest)
}
