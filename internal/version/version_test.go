package version

import (
	"runtime/debug"
	"testing"
)

func TestABuildFromACloneNamesItsCommit(t *testing.T) {
	const commit = "cbde7e2a51f04c3d9b7e6a1f2c3d4e5f60718293"
	for modified, want := range map[string]string{"false": "devel-cbde7e2a51f0", "true": "devel-cbde7e2a51f0+dirty"} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: "(devel)"},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}},
		}
		if got := fromBuild(info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
