package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
)

// evaluator scores leaves. A network is most of a node's cost, so it is skipped
// when the features alone are far outside the window.
type evaluator struct {
	full *eval.Scorer
	// features is the weights without the network, or nil if the network is never skipped.
	features *eval.Weights
	margin   eval.Score
	noise    eval.Score
	seed     uint64
}

// A network seldom moves a score by this much, in units of the weights' scale.
const networkMargin = 5

func newEvaluator(options Options) evaluator {
	e := evaluator{full: eval.NewScorer(options.Evaluator), noise: options.Noise}
	if weights, ok := options.Evaluator.(*eval.Weights); ok && weights.Network() != nil && !options.Exact && e.noise == 0 {
		e.features, e.margin = weights.WithNetwork(nil), eval.Score(networkMargin*weights.Scale()*float64(eval.Piece))
	}
	return e
}

// within scores p for a search that cares only about scores from low to high.
func (e *evaluator) within(p game.Position, low, high eval.Score) eval.Score {
	if e.features == nil {
		return e.score(p)
	}
	low, high = low-e.margin, high+e.margin
	if material := eval.Piece * eval.Score(p.Mover().Count()-p.Other().Count()); material < low || material > high {
		if rough := e.features.Evaluate(p); rough < low || rough > high {
			return rough
		}
	}
	return e.full.Evaluate(p)
}

func (e *evaluator) score(p game.Position) eval.Score {
	score := e.full.Evaluate(p)
	if e.noise == 0 {
		return score
	}
	// The sum of three uniform numbers in -1..1 has a standard deviation of 1.
	random := rng.Mix(p.Key() ^ e.seed)
	sum := int64(int16(random)) + int64(int16(random>>16)) + int64(int16(random>>32))
	return max(-eval.Limit, min(eval.Limit, score+eval.Score(sum*int64(e.noise)>>15)))
}
