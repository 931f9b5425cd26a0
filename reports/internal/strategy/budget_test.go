package strategy

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func TestNodesGiveTheSameNumbersWithAnyWorkersAndCache(t *testing.T) {
	testkit.Slow(t)
	tables, games := testtables.Build(t, 4), testgames.Many(12)
	cache, err := solver.OpenCache(filepath.Join(t.TempDir(), "values"), game.Rules{})
	testkit.Check(t, err)
	defer cache.Close()
	oracle := solver.NewOracle(solver.OracleOptions{Tables: testtables.Build(t, 6), Cache: cache, MaxPieces: 8, Limits: solver.Limits{Nodes: 10_000}})
	for _, g := range games {
		oracle.Game(t.Context(), g.Start, g.Moves)
	}
	var first string
	for _, budget := range []Budget{{Workers: 1}, {Workers: 3, Cache: cache}} {
		budget.Tables, budget.Nodes = tables, 200_000
		s, err := collect(games, tables.Pieces()).Solve(t.Context(), budget)
		testkit.Check(t, err)
		if steps := s.solving.Steps.Beyond; steps.Solved == 0 || steps.Tried == steps.Arose {
			t.Fatalf("the budget should end in the middle of the steps: %+v", steps)
		}
		numbers, err := json.Marshal(s)
		testkit.Check(t, err)
		if first == "" {
			first = string(numbers)
		} else if string(numbers) != first {
			t.Errorf("one worker: %s\nthree, with a cache: %s", first, numbers)
		}
	}
}
