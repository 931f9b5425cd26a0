package gamefile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// exported stores tagged games with other rules than the default, and returns the
// folder that holds them as games/ and all.parquet.
func exported(t *testing.T) (string, []*datasets.Game) {
	games, rules := taggedGames(), game.Rules{QuietLimit: 9}
	for i, g := range games {
		games[i] = testgames.Random(rules, g.ID)
		games[i].Tags = g.Tags
	}
	games[3].Searches[4].Score, games[3].Searches[5].Score = 0, 29999
	games[3].Searches[4].Scored, games[3].Searches[5].Scored = true, true
	dir := testgames.Store(t, datasets.Settings{Rules: rules}, games)
	return filepath.Dir(exportSet(t, dir, gamefile.Parquet)), games
}

func TestParquetComesBackFromDuckDB(t *testing.T) {
	dir, games := exported(t)
	types := testkit.DuckDB(t, dir, `COPY (FROM 'all.parquet' WHERE id >= 4) TO 'some.parquet';
		COPY (FROM 'all.parquet') TO 'v2.parquet' (PARQUET_VERSION v2, COMPRESSION zstd);
		COPY (FROM 'all.parquet') TO 'all.csv';
		COPY (FROM 'all.parquet') TO 'all.jsonl';
		COPY (SELECT *, 9 AS quiet_limit FROM 'games/*.parquet' WHERE tags['Level'] = '2') TO 'parts.parquet';
		COPY (FROM 'all.parquet' LIMIT 0) TO 'none.parquet';
		COPY (SELECT 'c2-c3 c4xc2' AS moves, DATE '2026-01-02' AS a, TIMESTAMP '2026-01-02 03:04:05.5' AS b, -12.50 AS c, true AS d,
			UUID '01234567-89ab-cdef-0123-456789abcdef' AS e, {'x': -1} AS f, [1, 2] AS g, NULL AS h, -1.5::DECIMAL(30, 1) AS i,
			TIME '03:04:05' AS j, 4000000000::UINTEGER AS k, 'nan'::DOUBLE AS l) TO 'types.parquet';
		SELECT typeof(Level), typeof(Change), typeof(Zip), typeof(scores) FROM 'all.parquet' LIMIT 1`)
	if types != "BIGINT,DOUBLE,VARCHAR,INTEGER[]\n" {
		t.Errorf("the columns' types are %s", types)
	}
	testgames.Same(t, readFile(t, dir, "some.parquet"), games[4:])
	testgames.Same(t, readFile(t, dir, "v2.parquet"), games)
	testgames.Same(t, readFile(t, dir, "parts.parquet"), []*datasets.Game{games[3], games[6], games[9], games[12], games[15]})
	for _, name := range []string{"all.csv", "all.jsonl"} {
		sameWithoutTags(t, readFile(t, dir, name), games)
	}
	want := `[{a 2026-01-02} {b 2026-01-02T03:04:05.5} {c -12.50} {d true} {e 01234567-89ab-cdef-0123-456789abcdef} {f_x -1} {g ["1","2"]} ` +
		`{i -1.5} {j 03:04:05} {k 4000000000}]`
	if g := readFile(t, dir, "types.parquet")[0]; fmt.Sprint(g.Tags) != want || len(g.Moves) != 2 {
		t.Errorf("got %v and %v", g.Moves, g.Tags)
	}
	for _, err := range gamefile.ReadFile(filepath.Join(dir, "none.parquet"), gamefile.ReadOptions{}) {
		if !strings.Contains(fmt.Sprint(err), "holds no games") {
			t.Errorf("a file without rows gives %v", err)
		}
	}
}

func TestAPartitionedFolderIsImported(t *testing.T) {
	dir, games := exported(t)
	testkit.DuckDB(t, dir, `COPY (FROM 'all.parquet') TO 'parts' (FORMAT parquet, PARTITION_BY (Level, quiet_limit, result, black), PARQUET_VERSION v2);
		COPY (FROM 'all.parquet' LIMIT 0) TO 'parts/empty.parquet';`)
	out := filepath.Join(dir, "back")
	_, err := gamefile.Import(t.Context(), []string{filepath.Join(dir, "parts")}, out, gamefile.ImportOptions{})
	testkit.Check(t, err)
	back, err := datasets.Open(out)
	testkit.Check(t, err)
	described := func(games []*datasets.Game) (lines []string) {
		for _, g := range games {
			lines = append(lines, fmt.Sprintln(g.Black, g.White, g.Start.Rules(), g.Moves, g.Result, g.Ending, g.Tags))
		}
		return slices.Sorted(slices.Values(lines))
	}
	if got, want := described(testgames.Collect(t, back.Games())), described(games); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

// sameWithoutTags is for text in which other programs write 2 as "2.0".
func sameWithoutTags(t *testing.T, got, want []*datasets.Game) {
	t.Helper()
	for i, g := range got[:min(len(got), len(want))] {
		g.Tags = want[i].Tags
	}
	testgames.Same(t, got, want)
}

func TestGamesComeBackFromPandas(t *testing.T) {
	dir, games := exported(t)
	testkit.Pandas(t, dir, `
import pandas
games = pandas.read_parquet("all.parquet")
games[games.id >= 4].sample(frac=1, random_state=1).sort_values("id").to_parquet("some.parquet")
games.astype({"black": "category"}).to_parquet("groups.parquet", compression="gzip", row_group_size=5)
games.to_csv("arrays.csv")
games.assign(scores=games.scores.map(list), nodes=games.nodes.map(list)).to_csv("lists.csv", index=False)
games.to_json("all.json", orient="records")
pandas.read_json("all.json", convert_dates=False).to_csv("json.csv")
pandas.read_parquet("games/games-000000.parquet").assign(quiet_limit=9).to_parquet("parts.parquet")
`)
	testgames.Same(t, readFile(t, dir, "some.parquet"), games[4:])
	testgames.Same(t, readFile(t, dir, "groups.parquet"), games)
	testgames.Same(t, readFile(t, dir, "parts.parquet"), games)
	for _, name := range []string{"arrays.csv", "lists.csv", "json.csv", "all.json"} {
		sameWithoutTags(t, readFile(t, dir, name), games)
	}
}

func TestADatasetsFileHasItsRules(t *testing.T) {
	dir, games := exported(t)
	testgames.Same(t, readFile(t, dir, "games", "games-000000.parquet"), games)
}

// FuzzParquet checks that a damaged file gives an error or legal games.
func FuzzParquet(f *testing.F) {
	for _, path := range []string{"testdata/games-v1.parquet", "../testdata/dataset-v2/games-000000.parquet"} {
		content, err := os.ReadFile(path)
		testkit.Check(f, err)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for g, err := range gamefile.Read("a.parquet", bytes.NewReader(content), gamefile.ReadOptions{}) {
			if err == nil {
				testkit.Check(t, g.Check())
			}
		}
	})
}
