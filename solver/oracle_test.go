package solver

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// beyondTables is won, and takes a search even with six-piece tables.
const beyondTables = "1ww1b/2ww1/5/bb3/b4 w 26"

func openCache(t *testing.T, path string) *Cache {
	cache, err := OpenCache(path, game.Rules{})
	testkit.Check(t, err)
	return cache
}

func fourPieces(t *testing.T) *Tables {
	return buildIn(t, t.TempDir(), BuildOptions{Pieces: 4})
}

func TestOracleAgreesWithLargerTables(t *testing.T) {
	truth, small, cache := sixPieces(t), fourPieces(t), openCache(t, filepath.Join(t.TempDir(), "values"))
	defer cache.Close()
	want := func(p game.Position) Value {
		value, _ := truth.Probe(p)
		return value
	}
	for _, cache := range []*Cache{nil, cache} {
		oracle := NewOracle(OracleOptions{Tables: small, Cache: cache, Memory: testMemory})
		rapid.Check(t, func(r *rapid.T) {
			start := testkit.Positions(3).Draw(r, "start")
			start = start.WithQuiet(max(30, start.Quiet())) // few steps left keep the proofs short
			right := slices.DeleteFunc(start.Moves(), func(m game.Move) bool { return want(start.Play(m)).Opposite() != want(start) })
			if got := oracle.RightMoves(t.Context(), start, want(start)); !slices.Equal(got, right) {
				r.Fatalf("%v: the right moves are %v, not %v", start, right, got)
			}
			var moves []game.Move
			values := []Value{want(start)}
			for p := start; len(p.Moves()) > 0 && len(moves) < 4 && (len(moves) == 0 || p.Quiet() > 0); {
				m := rapid.SampledFrom(p.Moves()).Draw(r, "move")
				p = p.Play(m)
				moves, values = append(moves, m), append(values, want(p))
			}
			if got := oracle.Game(t.Context(), start, moves); !slices.Equal(got, values) {
				r.Fatalf("%v, %v: the values are %v, not %v", start, moves, values, got)
			}
		})
	}
}

func TestTheCacheGivesValuesAndLinesWithoutASearch(t *testing.T) {
	p, path := testkit.FEN(t, beyondTables), filepath.Join(t.TempDir(), "values")
	answer := func(p game.Position, limits Limits) Answer {
		cache := openCache(t, path)
		defer func() { testkit.Check(t, cache.Close()) }()
		return NewOracle(OracleOptions{Tables: sixPieces(t), Cache: cache, Limits: limits}).answer(t.Context(), p, false)
	}
	first, again := answer(p, Limits{}), answer(p, Limits{Nodes: 1})
	if first.Value != Win || first.Nodes == 0 || again.Value != Win || again.Nodes != 0 {
		t.Fatalf("proved: %+v\nfrom the cache: %+v", first, again)
	}
	end := p
	for _, m := range again.Line {
		end = end.Play(m)
	}
	if result, _ := end.Outcome(); result != p.Side().Wins() {
		t.Errorf("the cached line %v ends in %v", again.Line, result)
	}
	otherRules, err := game.Rules{QuietLimit: 41}.ParseFEN(beyondTables)
	testkit.Check(t, err)
	if got := answer(otherRules, Limits{Nodes: 1}); got.Value != Unknown {
		t.Errorf("under another quiet limit the cache gave %+v", got)
	}
}

func TestOracleOnlyLooksUpWhenToldNotToSearch(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	large, small := testkit.FEN(t, beyondTables), testkit.FEN(t, "w4/5/5/w1b2/2b2 b 22")
	for ctx, maxPieces := range map[context.Context]int{ended: 0, t.Context(): 7} {
		oracle := NewOracle(OracleOptions{Tables: sixPieces(t), MaxPieces: maxPieces})
		if oracle.Value(ctx, large) != Unknown || oracle.Value(ctx, small) != Win || oracle.prover.Nodes() != 0 {
			t.Errorf("with MaxPieces %d the oracle searched, or missed the tables", maxPieces)
		}
	}
}

func TestNodeLimitsGiveTheSameAnswersOnAnyWorkers(t *testing.T) {
	p := testkit.FEN(t, "ww1ww/2w2/5/4b/bbbb1 b 30")
	var positions []game.Position
	for _, m := range p.Moves() {
		positions = append(positions, p.Play(m))
	}
	solveOn := func(workers int) (solutions []Solution) {
		for a, err := range Answers(t.Context(), OracleOptions{Workers: workers, Limits: Limits{Nodes: 30_000}}, positions, false) {
			testkit.Check(t, err)
			solutions = append(solutions, Solution{a.Value, a.Nodes, a.Spent})
		}
		return solutions
	}
	if one, three := solveOn(1), solveOn(3); len(one) != len(positions) || !slices.Equal(one, three) {
		t.Errorf("one worker: %v\nthree: %v", one, three)
	}
}
