package positions_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/positions"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func written(t *testing.T, set datasets.Set, options positions.WriteOptions) string {
	var text bytes.Buffer
	_, err := positions.Write(t.Context(), &text, set, options)
	testkit.Check(t, err)
	return text.String()
}

func TestTextFormats(t *testing.T) {
	won := testgames.Played(t, "5/5/2w2/5/2b2 b 0", "c1-c2 c3xc1")
	won.Black, won.White = `=a,"b"`, "é"
	won.Searches = []datasets.Search{{Score: -9000, Scored: true}, {Score: 29999, Scored: true}}
	unfinished := testgames.Played(t, game.Start().String(), "c2-c3")
	unfinished.ID, unfinished.OpeningPlies = 4, 1
	set := store(t, []*datasets.Game{won, unfinished})
	options := positions.WriteOptions{Options: positions.Options{Values: &solver.OracleOptions{MaxPieces: 2, Memory: 1 << 20}}}
	for format, want := range map[positions.Format]string{
		positions.CSV: `game,ply,fen,move,given,score,result,value,proven_score,player
0,0,5/5/2w2/5/2b2 b 0,c1-c2,false,-9000,0,draw,,"'=a,""b"""
0,1,5/5/2w2/2b2/5 w 1,c3xc1,false,,1,win,29999,é
4,0,wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0,c2-c3,true,,,,,one
`,
		positions.JSONL: `{"game":0,"ply":0,"fen":"5/5/2w2/5/2b2 b 0","move":"c1-c2","given":false,"score":-9000,"result":0,"value":"draw","proven_score":null,"player":"=a,\"b\""}
{"game":0,"ply":1,"fen":"5/5/2w2/2b2/5 w 1","move":"c3xc1","given":false,"score":null,"result":1,"value":"win","proven_score":29999,"player":"é"}
{"game":4,"ply":0,"fen":"wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0","move":"c2-c3","given":true,"score":null,"result":null,"value":null,"proven_score":null,"player":"one"}
`,
	} {
		options.Format = format
		if got := written(t, set, options); got != want {
			t.Errorf("%s: got\n%swant\n%s", format, got, want)
		}
	}
}

func TestOtherProgramsReadTheSameTableFromEveryFormat(t *testing.T) {
	dir := t.TempDir()
	games := testgames.Many(300)
	games[0].Searches[2].Score = 29999
	set := append(store(t, games), store(t, games[:3])...)
	options := positions.WriteOptions{Features: true, HeldOut: true}
	options.Values = &solver.OracleOptions{Tables: testtables.Build(t, 4), MaxPieces: 4}
	for _, options.Format = range []positions.Format{positions.Parquet, positions.CSV, positions.JSONL} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "p."+string(options.Format)), []byte(written(t, set, options)), 0o666))
	}
	got := testkit.DuckDB(t, dir, `
		SELECT count(*), max(proven_score), count(DISTINCT value), count(DISTINCT dataset) FROM 'p.parquet';
		SELECT count(*) FROM (FROM 'p.parquet' INTERSECT FROM 'p.csv' INTERSECT FROM 'p.jsonl');`)
	rows := len(rowsOf(t, set, positions.Options{}))
	if want := fmt.Sprintf("%d,29999,3,2\n%[1]d\n", rows); got != want {
		t.Errorf("DuckDB: got %s, want %s", got, want)
	}
	got = testkit.Pandas(t, dir, `import pandas as pd
p, c = pd.read_parquet("p.parquet"), pd.read_csv("p.csv")
pd.testing.assert_frame_equal(p.fillna({"value": ""}), c.fillna({"value": ""}), check_dtype=False)
print(len(p), p.score.max() <= 9000, p.held_out.dtype)`)
	if want := fmt.Sprintln(rows, "True bool"); got != want {
		t.Errorf("pandas: got %s, want %s", got, want)
	}
}

// BenchmarkTenMillionRows reports the time and the memory of the whole process, so
// run one case at a time for the memory. "read" only decodes the games.
func BenchmarkTenMillionRows(b *testing.B) {
	dir := filepath.Join(b.TempDir(), "games")
	testkit.Check(b, datasets.Create(dir, datasets.Settings{Kind: "test"}, func(yield func(*datasets.Game, error) bool) {
		for id, rows := int64(0), 0; rows < 10_000_000; id++ {
			g := testgames.Random(game.Rules{}, id)
			rows += len(g.Moves)
			yield(g, nil)
		}
	}))
	set, err := datasets.OpenAll(dir)
	testkit.Check(b, err)
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			for _, err := range set.Games() {
				testkit.Check(b, err)
			}
		}
	})
	everything := positions.WriteOptions{Format: positions.Parquet, Features: true, HeldOut: true}
	everything.Unique, everything.Values = true, &solver.OracleOptions{Tables: testtables.Build(b, 6), MaxPieces: 6}
	for _, c := range []struct {
		name    string
		options positions.WriteOptions
	}{
		{"parquet", positions.WriteOptions{Format: positions.Parquet}},
		{"csv", positions.WriteOptions{Format: positions.CSV}},
		{"jsonl", positions.WriteOptions{Format: positions.JSONL}},
		{"everything", everything},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := positions.Write(b.Context(), io.Discard, set, c.options)
				testkit.Check(b, err)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB-peak")
		})
	}
}
