package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
)

// evaluator scores leaves.
type evaluator struct {
	*eval.Scorer
	// The network is skipped if the features alone are this far outside the window.
	margin eval.Score
	noise  eval.Score
	seed   uint64
}

// A network seldom moves a score by this much, in units of the weights' scale.
const networkMargin = 5

func newEvaluator(options Options) evaluator {
	const never = 4 * infinity
	e := evaluator{Scorer: eval.NewScorer(options.Evaluator), margin: never, noise: options.Noise}
	if !options.Exact && e.noise == 0 {
		e.margin = eval.Score(min(networkMargin*e.Scale()*float64(eval.Piece), float64(never)))
	}
	return e
}

// within scores p for a search that cares only about scores from low to high.
func (e *evaluator) within(p game.Position, low, high eval.Score) eval.Score {
	return e.Within(p, low-e.margin, high+e.margin)
}

// withNoise adds p's error to its score.
func (e *evaluator) withNoise(p game.Position, score eval.Score) eval.Score {
	if e.noise == 0 {
		return score
	}
	return e.addNoise(p, score)
}

func (e *evaluator) addNoise(p game.Position, score eval.Score) eval.Score {
	// The sum of three uniform numbers in -1..1 has a standard deviation of 1.
	random := rng.Mix(p.Key() ^ e.seed)
	sum := int64(int16(random)) + int64(int16(random>>16)) + int64(int16(random>>32))
	return max(-eval.Limit, min(eval.Limit, score+eval.Score(sum*int64(e.noise)>>15)))
}
