package positions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"alquerque/datasets/positions"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func TestRightMovesAreThoseThatKeepTheValue(t *testing.T) {
	set, truth := store(t, testgames.Many(100)), testtables.Build(t, 4)
	for name, values := range map[string]*solver.OracleOptions{
		"tables": {Tables: truth, MaxPieces: 4},
		"proofs": {Tables: testtables.Build(t, 3), MaxPieces: 4, Memory: 1 << 22},
	} {
		withAWrongMove := 0
		for _, row := range rowsOf(t, set, positions.Options{Policy: true, Values: values, MaxPieces: 4}) {
			value, _ := truth.Probe(row.Position)
			want := slices.DeleteFunc(row.LegalMoves(), func(m game.Move) bool {
				after, _ := truth.Probe(row.Position.Play(m))
				return after.Opposite() != value
			})
			if !slices.Equal(row.RightMoves, want) {
				t.Fatalf("%s: %v: got %v, want %v", name, row.Position, row.RightMoves, want)
			}
			if len(want) < len(row.LegalMoves()) {
				withAWrongMove++
			}
		}
		if withAWrongMove == 0 {
			t.Errorf("%s: no position has a wrong move", name)
		}
	}
}

func TestOtherProgramsReadThePolicyAsLists(t *testing.T) {
	dir, set := t.TempDir(), store(t, testgames.WithVisits(testgames.Many(40)))
	options := positions.WriteOptions{Options: positions.Options{Policy: true}}
	options.Values = &solver.OracleOptions{Tables: testtables.Build(t, 4), MaxPieces: 4}
	for _, options.Format = range []positions.Format{positions.Parquet, positions.CSV, positions.JSONL} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "p."+string(options.Format)), []byte(written(t, set, options)), 0o666))
	}
	var legal, searched, ofPlayed, right int
	rows := rowsOf(t, set, options.Options)
	for _, row := range rows {
		legal, right = legal+len(row.LegalMoves()), right+len(row.RightMoves)
		if row.Visits() != nil {
			searched, ofPlayed = searched+1, ofPlayed+int(row.Visits()[slices.Index(row.LegalMoves(), row.Move())])
		}
	}
	if searched == 0 || searched == len(rows) || right == 0 {
		t.Fatalf("of %d rows, %d have visits; %d right moves", len(rows), searched, right)
	}
	const sums = "SELECT sum(len(legal_moves)), count(visits), sum(visits[list_position(legal_moves, move)]), sum(len(right_moves)) FROM "
	got := testkit.DuckDB(t, dir, sums+"'p.parquet';"+sums+"'p.jsonl';"+sums+`(SELECT move, legal_moves::JSON::TEXT[] AS legal_moves,
		visits::JSON::INT[] AS visits, right_moves::JSON::TEXT[] AS right_moves FROM 'p.csv');`)
	want := fmt.Sprintf("%d,%d,%d,%d\n", legal, searched, ofPlayed, right)
	if got != want+want+want {
		t.Errorf("DuckDB: got\n%swant three times %s", got, want)
	}
	got = testkit.Pandas(t, dir, `import pandas as pd
p = pd.read_parquet("p.parquet")
played = sum(r.visits[list(r.legal_moves).index(r.move)] for r in p[p.visits.notna()].itertuples())
print(p.legal_moves.map(len).sum(), p.visits.count(), int(played), p.right_moves.dropna().map(len).sum(), sep=",")`)
	if got != want {
		t.Errorf("pandas: got %s, want %s", got, want)
	}
}
