package datasets_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// query runs DuckDB beside a dataset named games, and returns its rows as CSV.
func query(t *testing.T, dataset, sql string) string {
	t.Helper()
	return testkit.DuckDB(t, filepath.Dir(dataset), sql)
}

func TestDuckDBReadsEveryColumn(t *testing.T) {
	games := append(testgames.Many(200), testgames.Brief(8200)[200:]...)
	games[1].Note, games[2].Searches = "not\xffUTF-8", nil
	var want strings.Builder
	for _, g := range games {
		var moves []string
		var scored, scores, nodes, times int64
		for _, m := range g.Moves {
			moves = append(moves, m.String())
		}
		for _, s := range g.Searches {
			if scores, nodes, times = scores+int64(s.Score), nodes+s.Nodes, times+int64(s.Time); s.Scored {
				scored++
			}
		}
		fmt.Fprintln(&want, g.ID, g.Pair, g.Black, g.White, g.Start, strings.Join(moves, " "), g.OpeningPlies, g.Result, g.Ending, len(g.Note), scored, scores, nodes, times)
	}
	got := query(t, testgames.Store(t, settings, games), `SELECT concat_ws(' ', id, pair, black, white, start, array_to_string(moves, ' '),
		opening_plies, result, ending, length(note), list_count(scores), coalesce(list_sum(scores), 0), coalesce(list_sum(nodes), 0), coalesce(list_sum(times), 0))
		FROM 'games/*.parquet' ORDER BY id`)
	if got != want.String() {
		t.Errorf("got\n%.1000s\nwant\n%.1000s", got, &want)
	}
}

func TestDocumentedQueries(t *testing.T) {
	queries := []string{testkit.Snippet(t, "sql", "UNPIVOT"), testkit.Snippet(t, "sql", "unnest(scores)")}
	games := testgames.Many(4)
	for i, result := range []game.Result{game.BlackWins, game.WhiteWins, game.Draw, game.BlackWins} {
		games[i].Result, games[i].Searches = result, make([]datasets.Search, len(games[i].Moves))
	}
	// Black is far ahead at plies 5 and 7 of a drawn game, and at ply 5 of a won one.
	games[2].Searches[4] = datasets.Search{Score: 250, Scored: true}
	games[2].Searches[6] = datasets.Search{Score: 300, Scored: true}
	games[0].Searches[4] = datasets.Search{Score: 900, Scored: true}
	dir := testgames.Store(t, settings, games)
	for i, want := range []string{"one,black,2,75.0\none,white,2,50.0\ntwo,black,2,50.0\ntwo,white,2,25.0\n", "2,one,7,300,draw\n"} {
		if got := query(t, dir, queries[i]); got != want {
			t.Errorf("query %d gives\n%swant\n%s", i+1, got, want)
		}
	}
}

func TestDocumentedPandas(t *testing.T) {
	script := testkit.Snippet(t, "python", "pandas.read_parquet")
	dir := testgames.Store(t, settings, testgames.Brief(8200))
	// A match leaves other files beside its games.
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "summary.md"), []byte("text"), 0o666))
	got := testkit.Pandas(t, filepath.Dir(dir), script+"print(len(games), games.id.is_monotonic_increasing, games.moves[0][0])")
	if want := fmt.Sprintln(8200, "True", testgames.Many(1)[0].Moves[0]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryFileHasEveryColumn(t *testing.T) {
	games, dir := testgames.Brief(8200), filepath.Join(t.TempDir(), "games")
	games[8199].Tags = tagsOf("level", "3")
	games[8199].AddRestart(datasets.Restart{Side: game.White, Ending: datasets.Hang, Note: "no readyok"})
	testkit.Check(t, datasets.Create(dir, settings, each(games)))
	testgames.Same(t, testgames.Load(t, dir), games)
	if got := query(t, dir, `SELECT count(*), max(id) FILTER (tags['level'] = '3'), max(restarts[1].side), sum(len(restarts)) FROM 'games/*.parquet'`); got != "8200,8199,white,1\n" {
		t.Errorf("got %s", got)
	}
}

// Users put a filtered file in a part's place, and some correct the manifest too.
func TestAnotherProgramsFileIsRefused(t *testing.T) {
	dir := testgames.Store(t, settings, testgames.Many(4))
	query(t, dir, `COPY (FROM 'games/*.parquet') TO 'duckdb.parquet'`)
	testkit.Pandas(t, filepath.Dir(dir), `
import pandas, pyarrow.parquet as pq
pandas.read_parquet("games/games-000000.parquet").to_parquet("pandas.parquet")
pq.write_table(pq.read_table("games/games-000000.parquet"), "plain.parquet", use_dictionary=False)
pq.write_table(pq.read_table("games/games-000000.parquet"), "dictionary.parquet")
`)
	for _, name := range []string{"duckdb", "pandas", "plain", "dictionary"} {
		content, err := os.ReadFile(filepath.Join(dir, "..", name+".parquet"))
		testkit.Check(t, err)
		testkit.Check(t, os.WriteFile(filepath.Join(dir, firstPart), content, 0o666))
		wantError(t, readError(dir), "alquerque import")
		edit(t, filepath.Join(dir, "manifest.json"), func(text string) string {
			return regexp.MustCompile("[0-9a-f]{64}").ReplaceAllString(text, fmt.Sprintf("%x", sha256.Sum256(content)))
		})
		wantError(t, readError(dir), "not laid out as alquerque writes it (`alquerque import`")
	}
}
