package mcts

import (
	"math"

	"alquerque/game"
)

// Policy says which moves the search should look at first and most.
type Policy interface {
	// Priors gives each of p's legal moves a weight in priors, which arrives zeroed. The
	// search scales the weights to a sum of 1. One that is negative or NaN counts as zero,
	// and all zeros mean that all moves are equal. Priors is called for most leaves, so it
	// should not allocate. It must not change moves, or keep either slice.
	Priors(p game.Position, moves []game.Move, priors []float64)
}

// PolicyFunc makes a [Policy] of a function.
type PolicyFunc func(p game.Position, moves []game.Move, priors []float64)

// Priors calls f.
func (f PolicyFunc) Priors(p game.Position, moves []game.Move, priors []float64) { f(p, moves, priors) }

// askPolicy gives priors to the children that expand has just made of s.moves.
func (s *Searcher) askPolicy(children []node, p game.Position) {
	s.priors = append(s.priors[:0], make([]float64, len(children))...)
	if s.options.Policy != nil && len(children) > 1 {
		s.options.Policy.Priors(p, s.moves, s.priors)
	}
	const largest = math.MaxFloat64 / mostMoves
	sum := 0.0
	for i, weight := range s.priors {
		if s.priors[i] = 0; weight > 0 {
			s.priors[i] = min(weight, largest)
		}
		sum += s.priors[i]
	}
	for i := range children {
		if children[i].bonusWeight = 1 / float32(len(children)); sum > 0 {
			children[i].bonusWeight = float32(s.priors[i] / sum)
		}
	}
}
