package mcts

import (
	"cmp"
	"math"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// finalValue is the value of a finished game for the side whose turn it would be.
func finalValue(p game.Position) solver.Value {
	if p.CanMove() {
		return solver.Draw
	}
	return solver.Loss
}

// proveLeaf marks a new node as proven if the game is over or in the tables.
func (s *Searcher) proveLeaf(n *node, p game.Position) {
	if p.StepsLeft() <= 0 || !p.CanMove() {
		n.proven = finalValue(p)
	} else if tables := s.options.Tables; tables != nil && p.PieceCount() <= tables.Pieces() {
		value, steps := tables.Probe(p)
		n.proven, n.plies = value, uint8(min(steps+p.PieceCount(), math.MaxUint8))
	}
}

// prove settles a node that has a winning move, or none left unproven
// (Winands, Björnsson and Saito, 2008).
func (s *Searcher) prove(n *node) {
	children := s.tree.childrenOf(n)
	best, open := &children[0], false
	for i := range children {
		open = open || children[i].proven == solver.Unknown
		if provenRank(&children[i]) > provenRank(best) {
			best = &children[i]
		}
	}
	if best.proven == solver.Loss || !open {
		n.proven, n.plies = best.proven.Opposite(), min(best.plies, math.MaxUint8-1)+1
	}
}

// provenRank orders moves by what is proven of them: quick wins, slow wins,
// all that is drawn or open, slow losses, quick losses.
func provenRank(child *node) eval.Score { return -provenScore(child.proven, child.plies) }

func provenScore(value solver.Value, plies uint8) eval.Score {
	switch value {
	case solver.Win:
		return eval.Win - eval.Score(plies)
	case solver.Loss:
		return eval.Score(plies) - eval.Win
	}
	return 0
}

// provenWorth is the result of the side that moved into a proven position.
func provenWorth(value solver.Value) float32 {
	switch value {
	case solver.Win:
		return 0
	case solver.Loss:
		return 1
	}
	return 0.5
}

// bestChild returns the child to play: by proof, then by visits, then by worth.
// A proven draw is played if that child looks worse than one.
func (s *Searcher) bestChild(parent nodeIndex) nodeIndex {
	n := &s.tree.nodes[parent]
	children := s.tree.childrenOf(n)
	best, draw := 0, -1
	for i := range children {
		a, b := &children[i], &children[best]
		if cmp.Or(cmp.Compare(provenRank(a), provenRank(b)), cmp.Compare(a.visits, b.visits), cmp.Compare(s.worth(a), s.worth(b))) > 0 {
			best = i
		}
		if a.proven == solver.Draw {
			draw = i
		}
	}
	if draw >= 0 && s.worth(&children[best]) < provenWorth(solver.Draw) {
		best = draw
	}
	return n.first + nodeIndex(best)
}

// anyAsGoodAs picks, by the seed, one of the root's moves that the search tried
// nearly as often as best and values nearly as highly.
func (s *Searcher) anyAsGoodAs(best nodeIndex) nodeIndex {
	const worthSlack, visitShare = 0.015, 0.5
	n, standard := &s.tree.nodes[root], &s.tree.nodes[best]
	chosen, highest := best, uint64(0)
	children := s.tree.childrenOf(n)
	for i := range children {
		child := &children[i]
		equal := provenAlike(child, standard) && child.visits >= visitShare*standard.visits && s.worth(child) >= s.worth(standard)-worthSlack
		if lot := rng.Derive(s.seed, s.tree.position.Play(child.move).Key()); equal && lot >= highest {
			chosen, highest = n.first+nodeIndex(i), lot
		}
	}
	return chosen
}
