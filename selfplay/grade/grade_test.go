package grade

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/clustered"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

// endings returns games from six-piece positions, in which "exact" plays from the tables and "dice" at random.
func endings(t *testing.T, truth *solver.Tables, n int) (datasets.Set, []*datasets.Game) {
	var games []*datasets.Game
	dice, prover := rng.Source(1), solver.NewProver(truth, 1)
	for id := range int64(n) {
		p := testkit.FEN(t, []string{"1www1/5/5/5/1bbb1 b 30", "w1w1w/5/5/5/b1b1b w 30"}[id%2])
		g := &datasets.Game{ID: id, Pair: id, Black: "exact", White: "dice", Start: p, OpeningPlies: 1}
		for moves := p.Moves(); len(moves) > 0; moves = p.Moves() {
			m := moves[dice.IntN(len(moves))]
			if p.Side() == game.Black && len(g.Moves) > 0 {
				m = prover.BestMove(t.Context(), p, solver.Limits{}).Move
			}
			g.Moves, p = append(g.Moves, m), p.Play(m)
		}
		g.Result, g.Ending = p.Outcome()
		games = append(games, g)
	}
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, games))
	testkit.Check(t, err)
	return set, games
}

func graded(t *testing.T, set datasets.Set, options Options) *Result {
	t.Helper()
	result, err := Datasets(t.Context(), set, options)
	testkit.Check(t, err)
	return result
}

func botsText(r *Result) string {
	text, _ := json.Marshal(r.Bots)
	return string(text)
}

func TestGradesMatchACountFromLargerTables(t *testing.T) {
	truth := testtables.Build(t, 6)
	set, games := endings(t, truth, 40)
	var decisions, mistakes int64
	for _, g := range games {
		for ply, p := range g.Positions() {
			before, _ := truth.Probe(p)
			after, _ := truth.Probe(p.Play(g.Moves[ply]))
			if ply > 0 && p.Side() == game.White && before != solver.Loss && len(p.Moves()) > 1 {
				if decisions++; after.Opposite() != before {
					mistakes++
				}
			}
		}
	}
	result := graded(t, set, Options{Oracle: solver.OracleOptions{Tables: testtables.Build(t, 5), Workers: 2}, Worst: 3})
	dice, exact := result.Bots[0], result.Bots[1]
	kinds := dice.WinToDraw.Mistakes + dice.WinToLoss.Mistakes + dice.DrawToLoss.Mistakes
	if mistakes == 0 || dice.Decisions != decisions || dice.Mistakes != mistakes || kinds != mistakes || dice.Phases[2].Rate != dice.Rate {
		t.Errorf("dice: got %+v, want %d mistakes in %d decisions", dice.Rate, mistakes, decisions)
	}
	if exact.Mistakes != 0 || exact.Decisions == 0 || exact.Won == 0 || exact.Converted != exact.Won || exact.Per100.High == 0 {
		t.Errorf("exact: got %+v", exact)
	}
	if len(dice.Worst) != 3 {
		t.Fatalf("got %d worst mistakes, want 3", len(dice.Worst))
	}
	for _, m := range dice.Worst {
		right := slices.DeleteFunc(m.Position.Moves(), func(move game.Move) bool {
			reply, _ := truth.Probe(m.Position.Play(move))
			return reply.Opposite() != m.Before
		})
		if g := games[m.Game]; g.After(m.Ply) != m.Position || g.Moves[m.Ply] != m.Played || !slices.Equal(m.Right, right) {
			t.Errorf("got %+v, want the right moves %v", m, right)
		}
	}
}

func TestAPositionCountsOrNotWhateverWasPlayed(t *testing.T) {
	tables := testtables.Build(t, 4)
	p := testkit.FEN(t, "5/5/1w1w1/1b1b1/b4 b 0")
	inferred := 0
	for _, m := range p.Moves() {
		if value, _ := tables.Probe(p.Play(m)); value == solver.Loss {
			inferred++
		}
		g := &datasets.Game{Black: "a", White: "b", Start: p, Moves: []game.Move{m}}
		set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, []*datasets.Game{g}))
		testkit.Check(t, err)
		got := graded(t, set, Options{Oracle: solver.OracleOptions{Tables: tables, MaxPieces: 4}}).Bots[0]
		if got.Decisions != 0 || got.Unknown != 1 || got.Skipped != 1 || got.Bounds != (Bounds{0, 100}) {
			t.Errorf("after %v: %+v", m, got.Rate)
		}
	}
	if inferred == 0 {
		t.Error("no move shows the position to be won")
	}
}

func TestBoundsHoldTheTrueRate(t *testing.T) {
	truth, small := testtables.Build(t, 6), testtables.Build(t, 4)
	set, _ := endings(t, truth, 40)
	want := graded(t, set, Options{Oracle: solver.OracleOptions{Tables: truth}}).Bots[0].Per100.Value
	for _, oracle := range []solver.OracleOptions{{Tables: small, MaxPieces: 4}, {Tables: small, Limits: solver.Limits{Nodes: 1}}} {
		got := graded(t, set, Options{Oracle: oracle}).Bots[0]
		if got.UnknownShare < 0.5 || want < got.Bounds.Low || want > got.Bounds.High {
			t.Errorf("the rate is %.2f, but got %+v", want, got.Rate)
		}
		if got.Skipped == 0 && (got.Per100.Low > got.Bounds.Low || got.Per100.High < got.Bounds.High) {
			t.Errorf("the interval %+v ignores the failed proofs, which allow %+v", got.Per100, got.Bounds)
		}
	}
}

func TestCacheResumesWithoutSearching(t *testing.T) {
	set, _ := endings(t, testtables.Build(t, 6), 20)
	path, small := filepath.Join(t.TempDir(), "values"), testtables.Build(t, 5)
	run := func(limits solver.Limits) *Result {
		cache, err := solver.OpenCache(path, game.Rules{})
		testkit.Check(t, err)
		result := graded(t, set, Options{Oracle: solver.OracleOptions{Tables: small, Limits: limits, Workers: 2, Cache: cache}, Worst: 2})
		testkit.Check(t, cache.Close())
		return result
	}
	starved := solver.Limits{Nodes: 1}
	if r := run(starved); r.Bots[0].Unknown == 0 || r.Bots[0].UnknownShare == 0 {
		t.Fatalf("one node left nothing unknown: %+v", r.Bots[0])
	}
	// A write that was cut off must not hide the records after it.
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(path, text[:len(text)-7], 0o666))
	full := run(solver.Limits{})
	if again := run(starved); full.Bots[0].Unknown != 0 || botsText(again) != botsText(full) {
		t.Errorf("from the cache: %s\nproved: %s", botsText(again), botsText(full))
	}
}

func TestLargerSamplesContainSmallerOnes(t *testing.T) {
	set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "test"}, testgames.Many(100)))
	testkit.Check(t, err)
	var smaller []int64
	for _, size := range []int{1, 7, 50, 99, 100} {
		var ids []int64
		games, total := sample(set, size, 5)
		for g, err := range games {
			testkit.Check(t, err)
			ids = append(ids, g.ID)
		}
		if len(ids) != size || total != size || slices.ContainsFunc(smaller, func(id int64) bool { return !slices.Contains(ids, id) }) {
			t.Errorf("size %d: got %v after %v", size, ids, smaller)
		}
		smaller = ids
	}
}

// Games that are either clean or full of mistakes would fool a binomial interval.
func TestIntervalCoversTheRateOfClusteredMistakes(t *testing.T) {
	const trials, rate = 1000, 100 * 0.2 * 0.5
	dice, covered := rng.Source(1), 0
	for range trials {
		var games clustered.Sums
		for range 100 {
			mistakes := 0.0
			for i, shaky := 0, dice.Float64() < 0.2; i < 20 && shaky; i++ {
				mistakes += float64(dice.IntN(2))
			}
			games.Add(mistakes, 20)
		}
		if s := per100(games); s.Low <= rate && rate <= s.High {
			covered++
		}
	}
	if math.Abs(float64(covered)/trials-0.95) > 0.025 {
		t.Errorf("the interval covered the rate in %d of %d trials", covered, trials)
	}
}
