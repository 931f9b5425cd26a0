package tally

import (
	"math"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// Each unit draws its own rate and then many observations. Intervals that took
// the observations as independent would cover the truth less than half the time.
func TestIntervalsCoverTheTruthWithDependentObservations(t *testing.T) {
	const trials, truth = 2000, 0.3
	dice := rng.Source(1)
	for _, units := range []int32{10, 100} {
		var shares, averages float64
		for range trials {
			var m Mean
			for serial := range units {
				rate := dice.Float64() * 2 * truth
				for range 10 + dice.IntN(40) {
					m.Count(Unit{Serial: serial}, dice.Float64() < rate)
				}
			}
			if e := m.Share(); e.Low < truth && truth < e.High {
				shares += 1.0 / trials
			}
			if e := m.Average(); e.Low < truth && truth < e.High {
				averages += 1.0 / trials
			}
		}
		if shares < 0.93 || averages < 0.93 || averages > 0.97 || units == 100 && shares > 0.975 {
			t.Errorf("%d units: shares cover %.3f and averages %.3f, want about 0.95", units, shares, averages)
		}
	}
}

func openingsOf(pairs []*datasets.Game) Reused {
	reused := Reused{}
	for i := 0; i < len(pairs); i += 2 {
		reused[datasets.OpeningHash(pairs[i:i+2]...)] = int32(i + 1)
	}
	return reused
}

func TestRepeatedPairsAreNoNewEvidence(t *testing.T) {
	games := testgames.Many(40)
	share := func(rounds int) (e Estimate, fresh int) {
		var m Mean
		ledger := NewLedger(rounds*40, openingsOf(games))
		for i := range rounds * 20 {
			pair := ledger.Enter([]*datasets.Game{games[2*i%40], games[(2*i+1)%40]})
			fresh += pair.Fresh
			for _, g := range pair.Games {
				m.Add(pair.Unit, g.Result.Score(0))
			}
		}
		return m.Share(), fresh
	}
	once, _ := share(1)
	often, fresh := share(50)
	if math.Abs(once.Low-often.Low) > 1e-9 || often.N != 2000 || often.Pairs != len(openingsOf(games)) || fresh != 40 {
		t.Errorf("once %+v, fifty times %+v with %d distinct games", once, often, fresh)
	}
}

// Each opening has a usual result, from which three pairs in ten depart.
func TestIntervalsCoverTheTruthOnAReusedBook(t *testing.T) {
	const trials, truth = 1000, 0.4
	dice := rng.Source(1)
	for _, book := range []int{30, 150} {
		var shares, averages float64
		for range trials {
			var m Mean
			usual := make([]bool, book)
			for serial := range 600 {
				opening, won := serial%book, dice.Float64() < truth
				if serial < book {
					usual[opening] = won
				} else if dice.Float64() > 0.3 {
					won = usual[opening]
				}
				m.Count(Unit{Serial: int32(serial), Opening: int32(opening + 1)}, won)
			}
			if e := m.Share(); e.Low < truth && truth < e.High {
				shares += 1.0 / trials
			}
			if e := m.Average(); e.Low < truth && truth < e.High && e.Pairs == book {
				averages += 1.0 / trials
			}
		}
		t.Logf("%d openings: shares cover %.3f and averages %.3f", book, shares, averages)
		if min(shares, averages) < 0.93 || max(shares, averages) > 0.98 {
			t.Error("want 0.93 to 0.98")
		}
	}
}

func TestReusedOpeningsAreFoundAcrossDatasets(t *testing.T) {
	open := func(games int) datasets.Set {
		stored := testgames.Many(games)
		for i, g := range stored {
			g.Pair, g.OpeningPlies, g.Searches = int64(i), min(len(g.Moves), 20), nil
		}
		set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, stored))
		testkit.Check(t, err)
		return set
	}
	reused, err := FindReused(t.Context(), append(open(10), open(4)...))
	if len(reused) != 4 || err != nil {
		t.Errorf("got %v, %v", reused, err)
	}
}

func TestUniformSamplesAreNotCertain(t *testing.T) {
	for _, value := range []float64{0, 0.5, 1} {
		var m Mean
		for serial := range int32(10) {
			m.Add(Unit{Serial: serial}, value)
		}
		if e := m.Share(); e.Value != value || e.High-e.Low < 0.2 {
			t.Errorf("ten times %v gives %+v", value, e)
		}
	}
}
