package eval

import (
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// plainAfterCaptures is AfterCaptures as plain minimax, without a cache.
func plainAfterCaptures(e Evaluator, p game.Position) Score {
	switch result, _ := p.Outcome(); {
	case result == game.Draw:
		return 0
	case result != game.Unfinished:
		return -Limit
	case p.Jumpers() == 0:
		return max(-Limit, min(e.Evaluate(p), Limit))
	}
	best := -Limit
	for _, m := range p.Moves() {
		best = max(best, -plainAfterCaptures(e, p.Play(m)))
	}
	return best
}

func TestScorerAgreesWithPlainCode(t *testing.T) {
	heavy, err := New(map[Feature]float64{Material: 33.337}, 1)
	testkit.Check(t, err)
	byQuietCount := EvaluatorFunc(func(p game.Position) Score { return Score(p.Quiet()*1000 - p.StepsLeft()) })
	for _, e := range []Evaluator{Default(), Plain(), heavy, byQuietCount} {
		s := NewScorer(e)
		rapid.Check(t, func(t *rapid.T) {
			// One board at every count and under two limits, so that a stale entry would show.
			board := testkit.Positions(6).Draw(t, "position")
			for _, rules := range []game.Rules{{}, {QuietLimit: 50}} {
				for quiet := range rules.Limit() + 1 {
					p := rules.Position(board.Pieces(game.Black), board.Pieces(game.White), board.Side(), quiet)
					if got, want := s.AfterCaptures(p), plainAfterCaptures(e, p); got != want {
						t.Fatalf("%v scores %d, want %d", p, got, want)
					}
				}
			}
		})
	}
}

func TestTheNetworkIsLeftOutOnlyFarFromTheRange(t *testing.T) {
	// Two scorers take turns with one cache, as opponents do.
	features, scorers := Default().WithNetwork(nil), []*Scorer{NewScorer(nil), NewScorer(nil)}
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(8).Draw(t, "position")
		for i, low := range rapid.SliceOfN(rapid.Int32Range(-900, 600), 4, 4).Draw(t, "lows") {
			outside := func(s Score) bool { return s < Score(low) || s > Score(low)+300 }
			want := Default().Evaluate(p)
			if outside(Piece*Score(p.Lead())) && outside(features.Evaluate(p)) {
				want = features.Evaluate(p)
			}
			if got := scorers[i%2].Within(p, Score(low), Score(low)+300); got != want {
				t.Fatalf("%v scores %d from %d on, want %d", p, got, low, want)
			}
			scorers[i%2].Release()
		}
	})
}

func TestOtherWeightsShareNoScores(t *testing.T) {
	p := game.Start().Play(game.Start().Moves()[0])
	for _, w := range []*Weights{Default(), Default().WithNetwork(nil), Default()} {
		s := NewScorer(w)
		if got, want := s.Evaluate(p), w.Evaluate(p); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
		s.Release()
	}
}

func TestScorerExpectsWhatTheWeightsDo(t *testing.T) {
	s := NewScorer(nil)
	for _, score := range []Score{-Win, -Limit, -40, 0, 7, 7, Limit, Win} {
		if got, want := s.Expected(score), float32(Default().Expected(score)); got != want {
			t.Errorf("%d gives %v, want %v", score, got, want)
		}
	}
}
