package spsa

import (
	"math"
	"slices"
	"testing"

	"alquerque/internal/rng"
	"alquerque/stats"
)

// simulate walks on a made-up surface of Elo until it has settled. Only a share of the games is open; the rest are draws.
func simulate(parameters []Parameter, elo func([]float64) float64, open float64, seed uint64) *walk {
	w, dice := newWalk(parameters, slices.Repeat([]bool{true}, len(parameters)), 0, seed), rng.Source(seed)
	for w.done < w.leastPairs() || !w.settled() {
		trial := w.propose(DefaultBatch / 2)
		score, leads := stats.ExpectedScore((elo(trial.sides[0])-elo(trial.sides[1]))/math.Sqrt(open)), make([]float64, trial.pairs)
		for game := range 2 * trial.pairs {
			if dice.Float64() < open {
				// Two independent halves of a point make a game with draws.
				leads[game/2] += math.Floor(dice.Float64()+score) + math.Floor(dice.Float64()+score) - 1
			}
		}
		w.advance(trial, leads)
	}
	return w
}

func TestWalkFindsAKnownOptimum(t *testing.T) {
	parameters := []Parameter{
		{Start: 1, Max: 10, Step: 1},
		{Start: 180, Max: 200, Step: 20, Integer: true},
		{Min: -1000, Max: 1000, Step: 4, Integer: true}, // its best value is 25 steps away
		{Start: 1, Max: 4, Step: 0.5},                   // its best value is its bound
		{Start: 5, Max: 10, Step: 1},                    // it does nothing
	}
	elo := func(v []float64) float64 {
		return -4*math.Pow(v[0]-6, 2) - 4*math.Pow((v[1]-80)/20, 2) - math.Pow((v[2]-100)/7, 2) - 50*v[3]
	}
	// In the drawish games, a signal a quarter as strong meets noise a quarter as large.
	for _, open := range []float64{1, 1.0 / 16} {
		for seed := range uint64(10) {
			w := simulate(parameters, elo, open, seed)
			if got := w.result(); elo(got) < -10 || got[1] != math.Trunc(got[1]) || w.done > 3*w.leastPairs() {
				t.Errorf("seed %d, %v of games open: from -450 Elo it reached %.0f in %d pairs, at %v", seed, open, elo(got), w.done, got)
			}
			if w.parameters[2].Step <= 4 {
				t.Errorf("seed %d: the step of the far value is still %v", seed, w.parameters[2].Step)
			}
		}
	}
}

func TestOnlyTheValueThatFailsIsBlamed(t *testing.T) {
	for _, byValue := range []bool{true, false} {
		parameters := slices.Repeat([]Parameter{{Start: 10, Max: 100, Step: 8, Integer: true}}, 20)
		w, dice, f := newWalk(parameters, nil, 0, 1), rng.Source(1), forfeits{}
		for ; w.done < 1000; w.done++ {
			sides := w.propose(1).sides
			fails := func(side int) bool { return byValue && sides[side][7] > 15 || dice.IntN(20) == 0 }
			if failed := [2]bool{fails(0), fails(1)}; failed[0] != failed[1] {
				loser := slices.Index(failed[:], true)
				f.blame(w.parameters, forfeitCase{sides[loser], sides[1-loser]})
			}
		}
		if got := w.parameters[7].Max; byValue && (got < 10 || got > 15) {
			t.Errorf("it fails above 15, and the range ends at %v", got)
		} else if byValue {
			parameters[7].Max = got
		}
		if !slices.Equal(w.parameters, parameters) {
			t.Errorf("failures by chance narrowed a range: %v", f.warnings())
		}
	}
}
