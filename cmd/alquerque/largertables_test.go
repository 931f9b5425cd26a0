package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/solver"
)

func TestOnlyLongJobsBuildLargerTables(t *testing.T) {
	usual := solver.OracleOptions{Limits: solver.Limits{Nodes: defaultProofNodes}, MaxPieces: 24}
	long := gamesWork(200, usual)
	if (&tablesChoice{}).wantsLarger(long) {
		t.Error("a test may build larger tables")
	}
	t.Setenv(refusalVariable, "")
	for name, test := range map[string]struct {
		flags tablesChoice
		work  time.Duration
		want  bool
	}{
		"200 games":       {work: long, want: true},
		"a billion games": {work: gamesWork(1<<30, usual), want: true},
		"10 games":        {work: gamesWork(10, usual)},
		"only look-ups":   {work: gamesWork(1<<30, solver.OracleOptions{MaxPieces: 6})},
		"few nodes":       {work: gamesWork(200, solver.OracleOptions{Limits: solver.Limits{Nodes: 1000}})},
		"refused":         {flags: tablesChoice{refused: true}, work: long},
		"a named folder":  {flags: tablesChoice{dir: "tables"}, work: long},
	} {
		if got := test.flags.wantsLarger(test.work); got != test.want {
			t.Errorf("%s: got %t for work of %v", name, got, test.work)
		}
	}
}

func TestGrowingExtendsTheDefaultTables(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("ALQUERQUE_CACHE", cache)
	growTables(t.Context(), game.Rules{}, 3)
	growTables(t.Context(), game.Rules{}, 4)
	_, err := os.Stat(filepath.Join(cache, "tables-40", "2v2.table"))
	testkit.Check(t, err)
}
