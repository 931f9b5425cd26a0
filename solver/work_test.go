package solver_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/solver"
)

func TestOnlyLongJobsGrowTheTables(t *testing.T) {
	usual := solver.OracleOptions{Limits: solver.Limits{Nodes: 30_000_000}, MaxPieces: 24}
	starts := slices.Repeat([]game.Position{game.Start()}, 1000)
	for name, test := range map[string]struct {
		work solver.Work
		want bool
	}{
		"200 games":       {usual.GamesWork(200), true},
		"a billion games": {usual.GamesWork(1 << 30), true},
		"10 games":        {usual.GamesWork(10), false},
		"only look-ups":   {solver.OracleOptions{MaxPieces: 6}.GamesWork(1 << 30), false},
		"few nodes":       {solver.OracleOptions{Limits: solver.Limits{Nodes: 1000, Time: time.Hour}}.GamesWork(200), false},
		"1,000 openings":  {usual.SearchWork(1000, 24), true},
		"in the book":     {usual.AnswersWork(starts, true), false},
		"without it":      {solver.OracleOptions{NoBook: true}.AnswersWork(starts, false), true},
	} {
		cache := t.TempDir()
		t.Setenv("ALQUERQUE_CACHE", cache)
		testkit.Check(t, solver.GrowTables(t.Context(), solver.AmpleWork, solver.BuildOptions{Pieces: 3}))
		testkit.Check(t, solver.GrowTables(t.Context(), test.work, solver.BuildOptions{Pieces: 4}))
		if _, err := os.Stat(filepath.Join(cache, "tables-40", "2v2.table")); (err == nil) != test.want {
			t.Errorf("%s: for work of %v, the larger table: %v", name, time.Duration(test.work), err)
		}
	}
}
