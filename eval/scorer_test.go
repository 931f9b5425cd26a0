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

func TestScorerExpectsWhatTheWeightsDo(t *testing.T) {
	s := NewScorer(nil)
	for _, score := range []Score{-Win, -Limit, -40, 0, 7, 7, Limit, Win} {
		if got, want := s.Expected(score), float32(Default().Expected(score)); got != want {
			t.Errorf("%d gives %v, want %v", score, got, want)
		}
	}
}
