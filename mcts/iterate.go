package mcts

import (
	"math"
	"math/bits"

	"alquerque/game"
	"alquerque/solver"
)

// iterate walks from the root to a leaf, values it, and tells the nodes on the way.
func (s *Searcher) iterate(p game.Position) {
	s.path = append(s.path[:0], root)
	at := root
	for {
		n := &s.tree.nodes[at]
		if n.proven != solver.Unknown {
			break
		}
		if n.children == 0 {
			// With playouts a leaf grows on its second visit, and the walk goes on.
			if s.options.Playouts && n.visits == 0 || !s.expand(at, p) || !s.options.Playouts {
				break
			}
			continue
		}
		at = n.first
		switch {
		case n.children == 1:
		case !s.hasPriors:
			at += s.pickByUCB(n)
		case s.options.Playouts:
			at += s.pickByWeightedUCB(n)
		default:
			at += s.pickByPrior(n)
		}
		p = p.Play(s.tree.nodes[at].move)
		s.path = append(s.path, at)
	}
	s.backUp(s.valueLeaf(&s.tree.nodes[at], p))
}

// expand gives a leaf its children. It fails in a finished game or a full tree.
func (s *Searcher) expand(at nodeIndex, p game.Position) bool {
	if s.moves = p.AppendMoves(s.moves[:0]); len(s.moves) == 0 || !s.tree.grow(at, s.moves) {
		return false
	}
	n := &s.tree.nodes[at]
	children := s.tree.childrenOf(n)
	if !s.options.NoProofs {
		anyProven := false
		for i := range children {
			s.proveLeaf(&children[i], p.Play(children[i].move))
			anyProven = anyProven || children[i].proven != solver.Unknown
		}
		if anyProven {
			s.prove(n)
		}
	}
	if !s.options.Playouts {
		if n.proven == solver.Unknown { // the search never enters a proven node again
			s.evaluateChildren(children, p)
		}
		return true
	}
	for i := range children {
		s.updateMean(&children[i])
	}
	if s.hasPriors {
		s.askPolicy(children, p)
	}
	return true
}

// pickByUCB returns the child with the largest mean + explore * sqrt(2 ln N / n),
// which is UCB1 (Auer, Cesa-Bianchi and Fischer, 2002).
func (s *Searcher) pickByUCB(parent *node) nodeIndex {
	children := s.tree.childrenOf(parent)
	best, exploration := uint64(0), s.explore*squareRoot(2*logarithm(parent.visits))
	for i := range children {
		bound := children[i].estimate + float32(exploration*children[i].bonusWeight)
		best = max(best, rankOf(bound, i))
	}
	return nodeIndex(^uint32(best))
}

// pickByWeightedUCB is pickByUCB with each bonus in proportion to the move's prior, so
// equal priors change nothing. Untried moves come first, the likeliest before the others.
func (s *Searcher) pickByWeightedUCB(parent *node) nodeIndex {
	children := s.tree.childrenOf(parent)
	best, exploration := uint64(0), s.explore*squareRoot(2*logarithm(parent.visits))*float32(len(children))
	for i := range children {
		child := &children[i]
		bound := child.estimate
		switch {
		case child.proven != solver.Unknown:
		case child.visits == 0:
			bound *= 1 + child.bonusWeight
		default:
			bound += exploration * child.bonusWeight / squareRoot(float32(child.visits))
		}
		best = max(best, rankOf(bound, i))
	}
	return nodeIndex(^uint32(best))
}

// updateMean prepares the terms of a node's UCB1 bound.
func (s *Searcher) updateMean(n *node) {
	const untried = 1e9
	var weight float32
	switch {
	case n.proven != solver.Unknown:
		n.estimate = provenWorth(n.proven)
	case n.visits == 0:
		n.estimate = untried
	default:
		share := 1 / float32(n.visits)
		n.estimate, weight = float32(n.total)*share, squareRoot(share)
	}
	if !s.hasPriors {
		n.bonusWeight = weight
	}
}

// puctConstant is the constant of the PUCT rule at the default exploration.
const puctConstant = 0.5

// pickByPrior returns the child with the largest worth + c * prior * sqrt(N) / (1 + n),
// which is AlphaZero's PUCT rule (Silver and others, 2017).
func (s *Searcher) pickByPrior(parent *node) nodeIndex {
	children := s.tree.childrenOf(parent)
	best, exploration := uint64(0), puctConstant*s.explore*squareRoot(float32(parent.visits)+1)
	for i := range children {
		child := &children[i]
		bound := child.estimate
		switch visits := float32(child.visits); {
		case child.proven != solver.Unknown:
		case visits == 0:
			bound += float32(exploration * child.bonusWeight)
		default:
			bound = s.blendedWorth(child) + exploration*child.bonusWeight/(1+visits)
		}
		best = max(best, rankOf(bound, i))
	}
	return nodeIndex(^uint32(best))
}

// rankOf orders children by their bounds, and then the earlier first. Positive
// floats order as their bits do, so choosing the largest needs no branch.
func rankOf(bound float32, child int) uint64 {
	return uint64(math.Float32bits(bound))<<32 | uint64(^uint32(child))
}

// worth is the expected result of the side that makes n's move.
func (s *Searcher) worth(n *node) float32 {
	switch {
	case n.proven != solver.Unknown:
		return provenWorth(n.proven)
	case s.options.Playouts && n.visits == 0:
		return 0.5
	case s.options.Playouts:
		return float32(n.total / n.visits)
	case n.visits == 0:
		return n.estimate
	}
	return s.blendedWorth(n)
}

// blendedWorth mixes a visited node's minimax value with the mean of its leaves.
// The product is rounded by a conversion, or some processors would fuse it with the
// sum and play other games.
func (s *Searcher) blendedWorth(n *node) float32 {
	return n.estimate + float32(s.averaging*(float32(n.total)/float32(n.visits)-n.estimate))
}

// backUp adds a leaf's result, for the side that moved into it, along the path.
func (s *Searcher) backUp(result float32) {
	proving := true
	for i := len(s.path) - 1; i >= 0; i-- {
		n := &s.tree.nodes[s.path[i]]
		n.visits++
		n.total += float64(result)
		result = 1 - result
		if proving && n.proven == solver.Unknown && i < len(s.path)-1 {
			s.prove(n)
		}
		proving = n.proven != solver.Unknown
		if s.options.Playouts {
			s.updateMean(n)
		} else {
			s.updateMinimax(n)
		}
	}
}

// updateMinimax keeps the minimax value of the evaluations beside their mean
// (Lanctot, Winands, Pepels and Sturtevant, 2014).
func (s *Searcher) updateMinimax(n *node) {
	if n.proven != solver.Unknown {
		n.estimate = provenWorth(n.proven)
	} else if children := s.tree.childrenOf(n); len(children) > 0 {
		var best uint32 // as in rankOf
		for i := range children {
			best = max(best, math.Float32bits(children[i].estimate))
		}
		n.estimate = 1 - math.Float32frombits(best)
	}
}

func squareRoot(x float32) float32 { return float32(math.Sqrt(float64(x))) }

const smallBits = 11

var smallLogarithms = func() (table [1 << smallBits]float32) {
	for n := 1; n < len(table); n++ {
		table[n] = float32(math.Log(float64(n)))
	}
	return table
}()

// logarithm is right to three decimals, and several times faster than math.Log.
func logarithm(visits float64) float32 {
	n := uint64(int64(visits))
	halvings := max(0, bits.Len64(n)-smallBits)
	return smallLogarithms[n>>halvings] + float32(float32(halvings)*math.Ln2)
}
