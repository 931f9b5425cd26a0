package alphabeta

import (
	"slices"

	"alquerque/eval"
	"alquerque/game"
)

// tryMoves searches the frame's moves until one reaches beta, and returns the
// best score and its move.
func (s *Searcher) tryMoves(p game.Position, depth, ply int, alpha, beta eval.Score, quiet bool) (best eval.Score, chosen moveID) {
	f, next := &s.frames[ply], &s.frames[ply+1]
	principal, varies := beta-alpha > 1, ply == 0 && s.variety.width > 0
	reductions := s.pruning.reductionsAt(depth, principal)
	if !quiet {
		reductions = &noReductions
	}
	best = -infinity
	for tried, ranked := range f.order {
		var child game.Position
		if quiet {
			child, next.landed = p.PlayStep(ranked.step()), ranked.step().To()
		} else {
			m := &f.moves[ranked.id()]
			child, next.landed = p.Play(*m), m.To()
		}
		next.line = next.line[:0]
		low, high := alpha, beta
		if varies {
			low, high = s.variety.without(child, alpha), s.variety.without(child, beta)
		}
		var score eval.Score
		if tried == 0 {
			score = -s.search(child, depth-1, ply+1, -high, -low)
		} else {
			reduction := reductions.after(tried)
			score = -s.search(child, depth-1-reduction, ply+1, -low-1, -low)
			if score > low && reduction > 0 {
				score = -s.search(child, depth-1, ply+1, -low-1, -low)
			}
			if score > low && score < high {
				score = -s.search(child, depth-1, ply+1, -high, -low)
			}
		}
		if varies {
			score = s.variety.with(child, score)
		}
		if s.stopped {
			break
		}
		if score > best {
			best, chosen = score, ranked.id()
		}
		if score > alpha {
			alpha = score
			if principal {
				f.follow(f.move(ranked.id(), quiet), next)
			}
			if ply == 0 {
				s.adopt(s.variety.without(child, score))
			}
		}
		if score >= beta {
			if quiet {
				s.history.reward(p.Side(), f.landed, depth, f.order[:tried+1])
			}
			break
		}
	}
	return best, chosen
}

// trySteps is tryMoves for quiet steps and a null window, which is most of a search.
func (s *Searcher) trySteps(p game.Position, depth, ply int, beta eval.Score) (best eval.Score, chosen moveID) {
	f, reductions := &s.frames[ply], s.pruning.reductionsAt(depth, false)
	best = -infinity
	for tried, ranked := range f.order {
		child, reduction := p.PlayStep(ranked.step()), reductions.after(tried)
		s.frames[ply+1].landed = ranked.step().To()
		score := -s.search(child, depth-1-reduction, ply+1, -beta, 1-beta)
		if score >= beta && reduction > 0 {
			score = -s.search(child, depth-1, ply+1, -beta, 1-beta)
		}
		if s.stopped {
			break
		}
		if score >= beta {
			s.history.reward(p.Side(), f.landed, depth, f.order[:tried+1])
			return score, ranked.id()
		}
		if score > best {
			best, chosen = score, ranked.id()
		}
	}
	return best, chosen
}

// rootMove returns the best move so far, which the root tries first.
func (s *Searcher) rootMove(p game.Position) moveID {
	if s.best.Move.IsCapture() {
		return moveID(slices.Index(s.frames[0].moves, s.best.Move))
	}
	steps := p.Steps()
	for step := range steps.All() {
		if step.Move() == s.best.Move {
			return moveID(step)
		}
	}
	return noMove
}
