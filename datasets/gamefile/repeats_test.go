package gamefile

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestImportCountsAGameOnceByItsID(t *testing.T) {
	moves := []string{"c2-c3", "c4xc2", "c1xc3"}
	// A record is its id's letter, its plies and its result's first letter. The id "-" is too short to count.
	for records, want := range map[string]string{
		"a2w a2w b2w":         "a2w b2w",
		"a1u b1u a2u a3w a2u": "a3w b1u",
		"a1u a3u a2u b2b":     "b2b a3u",
		"a2w a3w a2b":         "a2w a3w a2b",
		"-2u -2u -2w -2w":     "-2u -2u -2w -2w",
	} {
		var files []string // a game's records may lie in several
		for r := range strings.FieldsSeq(records) {
			id, result := strings.Repeat(r[:1], 32), map[byte]string{'u': "unfinished", 'w': "white", 'b': "black"}[r[2]]
			files = append(files, testkit.File(t, "log.jsonl", fmt.Sprintf(`{"game_uuid": %q, "moves": %q, "result": %q}`,
				strings.Replace(id, "--", "", 15), strings.Join(moves[:r[1]-'0'], " "), result)))
		}
		dir := filepath.Join(t.TempDir(), "games")
		imported, err := Import(t.Context(), files, dir, ImportOptions{})
		testkit.Check(t, err)
		set, err := datasets.OpenAll(dir)
		testkit.Check(t, err)
		var got []string
		for _, g := range testgames.Collect(t, set.Games()) {
			got = append(got, fmt.Sprintf("%.1s%d%.1s", g.Tags.Get("game_uuid"), len(g.Moves), g.Result))
		}
		if strings.Join(got, " ") != want || imported.Games != len(got) || imported.Repeats != len(files)-len(got) || imported.Unfinished != strings.Count(want, "u") {
			t.Errorf("%s: got %v and %+v, want %s", records, got, imported, want)
		}
	}
}
