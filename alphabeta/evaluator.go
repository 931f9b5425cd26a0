package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
)

// evaluator scores leaves. A network is most of a node's cost, so it is skipped
// when the features alone are far outside the window, and its scores are cached.
type evaluator struct {
	full eval.Evaluator
	// features is the weights without the network, or nil if the network is never skipped.
	features *eval.Weights
	margin   eval.Score
	noise    eval.Score
	seed     uint64
	cache    [1 << cacheBits]struct {
		position game.Position
		score    eval.Score
	}
}

const (
	cacheBits = 14 // small enough for the processor's cache
	// A network seldom moves a score by this much, in units of the weights' scale.
	networkMargin = 5
)

func (e *evaluator) prepare(options Options) {
	e.full, e.noise = options.Evaluator, options.Noise
	if weights, ok := e.full.(*eval.Weights); ok && weights.Network() != nil && !options.Exact && e.noise == 0 {
		e.features, e.margin = weights.WithNetwork(nil), eval.Score(networkMargin*weights.Scale()*float64(eval.Piece))
	}
}

// within scores p for a search that cares only about scores from low to high.
func (e *evaluator) within(p game.Position, low, high eval.Score) eval.Score {
	low, high = low-e.margin, high+e.margin
	if material := eval.Piece * eval.Score(p.Mover().Count()-p.Other().Count()); e.features != nil && (material < low || material > high) {
		if rough := e.features.Evaluate(p); rough < low || rough > high {
			return rough
		}
	}
	return e.score(p)
}

// exact is the score without noise.
func (e *evaluator) exact(p game.Position) eval.Score {
	return max(-eval.Limit, min(e.full.Evaluate(p), eval.Limit))
}

func (e *evaluator) score(p game.Position) eval.Score {
	slot := &e.cache[hashOf(p)>>(64-cacheBits)]
	if slot.position != p {
		slot.position, slot.score = p, e.exact(p)
	}
	if e.noise == 0 {
		return slot.score
	}
	// The sum of three uniform numbers in -1..1 has a standard deviation of 1.
	random := rng.Mix(p.Key() ^ e.seed)
	sum := int64(int16(random)) + int64(int16(random>>16)) + int64(int16(random>>32))
	return max(-eval.Limit, min(eval.Limit, slot.score+eval.Score(sum*int64(e.noise)>>15)))
}
