package gamefile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestTagsAreKept(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.pdn", `[Site "Here"][Date "2026.01.02"][Round ""][Größe "5"] c2-c3`, "[{Date 2026.01.02} {Größe 5} {Site Here}]"},
		{"a.pdn", `[Event "Alquerque"][Site "a"][Site "a"][SITE "b"] c2-c3`, "[{Event Alquerque} {Site a} {SITE_2 b}]"},
		{"a.csv", ",Unnamed: 0,moves, Black  rating ,level,empty\n0,0,c2-c3,1500,'-1,\n", "[{Black rating 1500} {level -1}]"},
		{"a.csv", "id,moves,times,game_type\nx7,c2-c3,quick,blitz\n", "[{source_game_type blitz} {source_id x7} {source_times quick}]"},
		{"a.jsonl", `{"moves":"c2-c3","level":3,"rated":true,"gone":null,"more":{"a": [1]},"tags":{"z":"1"}}`, `[{level 3} {more {"a":[1]}} {rated true} {z 1}]`},
	} {
		if got := fmt.Sprint(read(t, c.name, c.text)[0].Tags); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
	text := `[WhiteElo "1500"][BlackElo "900"][Human "white"][HumanColor "w"][Group "b"] c2-c3`
	games := testgames.Collect(t, gamefile.Read("a.pdn", strings.NewReader(text), gamefile.ReadOptions{WhiteFirst: true}))
	if got := fmt.Sprint(games[0].Tags); got != "[{BlackElo 1500} {Group b} {Human black} {HumanColor b} {WhiteElo 900}]" {
		t.Errorf("with White first: %s", got)
	}
}

// taggedGames have tags that differ from game to game, and none in the first.
func taggedGames() []*datasets.Game {
	games := testgames.Many(len(awkwardNames) + 1)
	for i, g := range games[1:] {
		g.Tags = datasets.Tags{
			{Name: "Change", Value: fmt.Sprint(float64(i-3) / 2)}, {Name: "Date", Value: "2026-01-02"},
			{Name: "Event", Value: []string{"Alquerque", "Club"}[i%2]}, {Name: "Level", Value: fmt.Sprint(i % 3)},
			{Name: "Odd", Value: strings.TrimSpace(awkwardNames[i])}, {Name: "Zip", Value: []string{"007", "12", "1.50", "true"}[i%4]},
		}[i%2:]
	}
	return games
}

func exportSet(t *testing.T, dir string, format gamefile.Format) (path string) {
	t.Helper()
	set, err := datasets.OpenAll(dir)
	testkit.Check(t, err)
	var text strings.Builder
	testkit.Check(t, gamefile.ExportSet(t.Context(), &text, set, gamefile.ExportOptions{Format: format, Times: true}))
	path = filepath.Join(filepath.Dir(dir), "all."+string(format))
	testkit.Check(t, os.WriteFile(path, []byte(text.String()), 0o666))
	return path
}

func readFile(t *testing.T, path ...string) []*datasets.Game {
	t.Helper()
	return testgames.Collect(t, gamefile.ReadFile(filepath.Join(path...), gamefile.ReadOptions{}))
}

func TestEveryFormatGivesTagsBack(t *testing.T) {
	games := taggedGames()
	dir := testgames.Store(t, datasets.Settings{}, games)
	for _, format := range allFormats {
		testgames.Same(t, readFile(t, exportSet(t, dir, format)), games)
	}
	testgames.Same(t, readFile(t, dir, "games-000000.parquet"), games)
}

func TestSpellingsOfValuesAreExportedAsStored(t *testing.T) {
	games := testgames.Many(1)
	games[0].Tags = datasets.Tags{{Name: "Rated", Value: "True"}, {Name: "Version", Value: "01.0"}}
	dir := testgames.Store(t, datasets.Settings{}, games)
	for _, format := range allFormats {
		testgames.Same(t, readFile(t, exportSet(t, dir, format)), games)
	}
}

func TestManyRareTagsShareAColumnOfParquet(t *testing.T) {
	games := testgames.Many(30)
	for i, g := range games[1:] {
		g.Tags = datasets.Tags{{Name: "level", Value: "3"}}
		for j := range 8 {
			g.Tags = append(g.Tags, datasets.Tag{Name: fmt.Sprintf("seen %02d %d", i, j), Value: fmt.Sprint(j)})
		}
		g.Tags = append(g.Tags, datasets.Tag{Name: "tags", Value: "a"})
	}
	path := exportSet(t, testgames.Store(t, datasets.Settings{}, games), gamefile.Parquet)
	testgames.Same(t, readFile(t, path), games)
	if got := testkit.DuckDB(t, filepath.Dir(path), `SELECT id, level + 1 FROM 'all.parquet' WHERE tags['seen 04 7'] = '7'`); got != "5,4\n" {
		t.Errorf("DuckDB finds %q", got)
	}
}

func TestAFoldersNameSpoilsNoGame(t *testing.T) {
	games, dir := testgames.Many(1), filepath.Join(t.TempDir(), "nodes=1000", "black=Cy")
	testkit.Check(t, os.MkdirAll(dir, 0o777))
	testkit.Check(t, os.Rename(exportSet(t, testgames.Store(t, datasets.Settings{}, games), gamefile.PDN), filepath.Join(dir, "a.pdn")))
	games[0].Tags = datasets.Tags{{Name: "source_nodes", Value: "1000"}}
	testgames.Same(t, readFile(t, dir, "a.pdn"), games)
}

func TestSamplesWithTagsStillOpen(t *testing.T) {
	want := testgames.Load(t, "../testdata/dataset-v2")
	if len(want) != 2 || want[0].Tags.Get("level") != "3" || want[1].Start.Quiet() != 12 {
		t.Fatalf("the sample holds %+v", want)
	}
	for _, name := range []string{"games-v2.pdn", "games-v1.parquet"} {
		testgames.Same(t, readFile(t, "testdata", name), want)
	}
}
