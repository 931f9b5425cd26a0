// Package testtables builds endgame tables for tests.
package testtables

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/solver"
)

type recipe struct {
	pieces int
	rules  game.Rules
}

// built holds the files of each set, so that a package's tests solve it once.
var built = struct {
	sync.Mutex
	files map[recipe]fstest.MapFS
}{files: map[recipe]fstest.MapFS{}}

// Dir returns a temporary folder of tables, which the test may change. The first
// call for five pieces takes a tenth of a second, and for six about half a second.
func Dir(t testing.TB, pieces int, rules game.Rules) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	dir, key := t.TempDir(), recipe{pieces, rules}
	if files, ok := built.files[key]; ok {
		testkit.Check(t, os.CopyFS(dir, files))
		return dir
	}
	testkit.Check(t, solver.BuildTables(t.Context(), dir, solver.BuildOptions{Pieces: pieces, Rules: rules}))
	entries, err := os.ReadDir(dir)
	testkit.Check(t, err)
	files := fstest.MapFS{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		testkit.Check(t, err)
		files[entry.Name()] = &fstest.MapFile{Data: data}
	}
	built.files[key] = files
	return dir
}

// Open opens the tables in dir until the test ends.
func Open(t testing.TB, dir string, rules game.Rules) *solver.Tables {
	t.Helper()
	tables, err := solver.OpenTables(dir, rules)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, tables.Close()) })
	return tables
}

// Build returns open tables of the standard game.
func Build(t testing.TB, pieces int) *solver.Tables {
	t.Helper()
	return Open(t, Dir(t, pieces, game.Rules{}), game.Rules{})
}
