package mcts

import (
	"alquerque/game"
	"alquerque/solver"
)

// valueLeaf returns the result expected for the side that moved into a leaf.
func (s *Searcher) valueLeaf(n *node, p game.Position) float32 {
	switch {
	case n.proven != solver.Unknown:
		return provenWorth(n.proven)
	case s.options.Playouts:
		result, _ := p.Playout(s.random.Uint64())
		return float32(result.Score(p.Side().Opponent()))
	}
	s.updateMinimax(n)
	return n.estimate
}

// priorWidth is how much worse than the best a move may look and keep half its prior.
const priorWidth = 0.1

// evaluateChildren gives each child its evaluation and a prior. Without a policy,
// that falls with its distance from the best.
func (s *Searcher) evaluateChildren(children []node, p game.Position) {
	var best, sum float32
	for i := range children {
		child := &children[i]
		if child.proven != solver.Unknown {
			child.estimate = provenWorth(child.proven)
		} else {
			child.estimate = s.scorer.Expected(-s.scorer.AfterCaptures(p.Play(child.move)))
		}
		best = max(best, child.estimate)
	}
	if s.options.Policy != nil {
		s.askPolicy(children, p)
		return
	}
	for i := range children {
		children[i].bonusWeight = priorWidth / (priorWidth + best - children[i].estimate)
		sum += children[i].bonusWeight
	}
	for i := range children {
		children[i].bonusWeight /= sum
	}
}
