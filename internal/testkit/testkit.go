// Package testkit holds what the tests of several packages share.
package testkit

import (
	"encoding/csv"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
)

// Property tests are seeded, so that a run can be repeated. Pass -rapid.seed to
// try other cases.
func init() { _ = flag.Set("rapid.seed", "1") }

// Row is a line of a reference table, by column name.
type Row map[string]string

// Table reads a CSV file with a header.
func Table(t testing.TB, path string) []Row {
	t.Helper()
	file, err := os.Open(path)
	Check(t, err)
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("%s holds no table: %v", path, err)
	}
	rows := make([]Row, len(lines)-1)
	for i, line := range lines[1:] {
		rows[i] = Row{}
		for column, name := range lines[0] {
			rows[i][name] = line[column]
		}
	}
	return rows
}

// Check ends the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// FEN parses a position of the standard game.
func FEN(t testing.TB, text string) game.Position {
	t.Helper()
	p, err := game.ParseFEN(text)
	Check(t, err)
	return p
}

// File writes content to a new temporary file and returns its path.
func File(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Check(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// Slow leaves a test out of -short.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Program returns the path of the first of these programs that is installed.
// If none is, the test is skipped, or fails under CI=true.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

// Positions draws any placement of up to perSide pieces a side, with any quiet
// count. Half of them are close to the quiet limit.
func Positions(perSide int) *rapid.Generator[game.Position] {
	points := slices.Collect(game.Board.All())
	return rapid.Custom(func(t *rapid.T) game.Position {
		order := rapid.Permutation(points).Draw(t, "points")
		var pieces [2]game.Points
		for side := range pieces {
			n := rapid.IntRange(1, perSide).Draw(t, "pieces")
			for _, at := range order[:n] {
				pieces[side] |= at.Set()
			}
			order = order[n:]
		}
		quiet := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(34, 40)).Draw(t, "quiet")
		return game.Rules{}.Position(pieces[0], pieces[1], game.Side(rapid.IntRange(0, 1).Draw(t, "side")), quiet)
	})
}
