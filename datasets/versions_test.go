package datasets_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// The samples hold the same two games. That of version 1 tells of their restarts in the notes.
func TestRestartsAreReadFromEveryVersion(t *testing.T) {
	games := testgames.Load(t, "testdata/dataset-v3")
	want := []datasets.Restart{{Side: game.Black, Ending: datasets.Hang, Note: "no readyok\n> isready"}, {Side: game.White, Ending: datasets.Crash, Note: "exit status 1"}}
	if got := games[1].Restarts(); !reflect.DeepEqual(got, want) || games[0].Note != "" || games[1].Note != "a cause\n\nand its output" {
		t.Errorf("got %q, and the notes %q and %q", got, games[0].Note, games[1].Note)
	}
	testgames.Same(t, testgames.Load(t, "testdata/restarts-v1"), games)

	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(dir, os.DirFS("testdata/restarts-v1")))
	more := testgames.Random(game.Rules{}, 2)
	more.Note = "Black was restarted before the game (hang): is only text now"
	testgames.Extend(t, dir, settings, []*datasets.Game{more})
	testgames.Same(t, testgames.Load(t, dir), append(games, more))
}

func TestRunWithoutHashesOpensButDoesNotResume(t *testing.T) {
	games, hashed := testgames.Many(2), settings
	hashed.Bots = slices.Clone(settings.Bots)
	hashed.Bots[1].NamedFiles = "abc"
	adopted := testgames.Store(t, hashed, games)
	testgames.EditManifest(t, adopted, `"parts"`, `"unchecked": {"games": 2, "saved": "2026-01-02T03:04:05Z"}, "parts"`)
	for _, dir := range []string{testgames.Store(t, settings, games), adopted} {
		before, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
		testkit.Check(t, err)
		wantError(t, appendError(dir, hashed), "no record of the files")
		testgames.Same(t, testgames.Load(t, dir), games)
		if after, _ := os.ReadFile(filepath.Join(dir, "manifest.json")); !slices.Equal(before, after) {
			t.Errorf("the manifest became %s", after)
		}
	}
}

func TestMatchWithoutItsRepeatedPairs(t *testing.T) {
	// Pairs 0, 3 and 4 share an opening. Pair 2 is missing, so 3 was stored for being new; 4 was not.
	var games []*datasets.Game
	for _, id := range []int64{0, 1, 2, 3, 6, 7, 8, 9} {
		g := testgames.Random(game.Rules{}, id)
		if g.OpeningPlies = 0; g.Pair == 1 {
			g.OpeningPlies = 1
		}
		games = append(games, g)
	}
	match := datasets.Settings{Kind: "match"}
	dir := testgames.StoreAsVersionOne(t, match, games)
	set, err := datasets.OpenAll(dir)
	testkit.Check(t, err)
	fair, warnings := set.Unbiased()
	testgames.Same(t, testgames.Collect(t, fair.Games()), slices.Concat(games[:4], games[6:]))
	if len(warnings) != 1 || !strings.Contains(warnings[0], "2 games") {
		t.Errorf("got the warnings %q", warnings)
	}
	testgames.Same(t, testgames.Collect(t, set.Games()), games)
	wantError(t, appendError(dir, match), "lacks the pairs")
	testkit.Check(t, appendError(testgames.StoreAsVersionOne(t, match, games[:4]), match))
}
