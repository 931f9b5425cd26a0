package mcts

import (
	"math"
	"slices"

	"alquerque/solver"
)

// countVisits fills s.visits as [Result.Visits] describes them, and s.order with their
// nodes. A proof ends the visits of a move, so raw counts would favour a move that looked
// good until it was refuted, and miss a win that was seen at once.
func (s *Searcher) countVisits(best *node) {
	nodes := s.tree.nodes
	s.order, s.visits = s.order[:0], s.visits[:0]
	total, equals := 0.0, 0.0
	for i := range nodeIndex(nodes[root].children) {
		at := nodes[root].first + i
		s.order, total = append(s.order, at), total+nodes[at].visits
		if provenAlike(&nodes[at], best) {
			equals++
		}
	}
	slices.SortFunc(s.order, func(a, b nodeIndex) int { return nodes[a].move.Compare(nodes[b].move) })
	scale := min(1, math.MaxInt32/total)
	for _, at := range s.order {
		visits := 0.0
		switch child := &nodes[at]; {
		case best.proven != solver.Unknown:
			if provenAlike(child, best) {
				visits = max(1, total/equals*scale)
			}
		case child == best:
			visits = max(1, child.visits*scale)
		case child.proven != solver.Win:
			visits = child.visits * scale
		}
		s.visits = append(s.visits, int32(visits))
	}
}

// provenAlike reports whether the same is proven of two moves: a draw, a win or a loss
// of the same length, or nothing.
func provenAlike(a, b *node) bool { return a.proven == b.proven && provenRank(a) == provenRank(b) }
