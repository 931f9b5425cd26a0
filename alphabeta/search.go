package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

const (
	maxPly   = 2 * MaxDepth
	infinity = eval.Win + 1
)

// search returns p's score if it lies between alpha and beta, and otherwise a
// bound on the side where it lies.
func (s *Searcher) search(p game.Position, depth, ply int, alpha, beta eval.Score) eval.Score {
	if s.nodes >= s.nextPoll {
		s.poll()
		if s.stopped {
			return 0
		}
	}
	s.nodes++
	f := &s.frames[ply]
	f.line, f.key = f.line[:0], p.Key()
	if p.StepsLeft() <= 0 {
		return finalScore(p, ply)
	}
	if ply > 0 {
		if s.options.Tables != nil {
			if score, known := probe(s.options.Tables, p, ply); known {
				return score
			}
		}
		if p.Quiet() >= 4 && !s.options.Exact && s.repeats(p, ply) {
			return 0
		}
	}
	f.moves = p.AppendCaptures(f.moves[:0])
	quiet := len(f.moves) == 0
	if quiet && depth <= 0 || ply == maxPly {
		if !p.CanMove() {
			return eval.Score(ply) - eval.Win
		}
		return s.evaluator.within(p, alpha, beta)
	}
	depth = max(depth, 0)
	if quiet {
		return s.expand(p, depth, ply, alpha, beta, true)
	}

	// Half of all positions have one forced capture, which is not worth a table
	// entry. Nor is a choice among captures past the horizon.
	if len(f.moves) > 1 {
		f.dropRepeats(p)
	}
	switch {
	case len(f.moves) == 1 && ply > 0:
		if s.options.Exact {
			depth--
		}
		f.played = f.moves[0]
		score := -s.search(p.Play(f.played), depth, ply+1, -beta, -alpha)
		if beta-alpha > 1 {
			f.follow(&s.frames[ply+1])
		}
		return score
	case depth == 0:
		s.rank(p.Side(), ply, -1)
		best, _ := s.tryMoves(p, depth, ply, alpha, beta)
		return best
	}
	return s.expand(p, depth, ply, alpha, beta, false)
}

// expand is search for a position that is worth a table entry. Its captures,
// if it has any, are in the frame already.
func (s *Searcher) expand(p game.Position, depth, ply int, alpha, beta eval.Score, quiet bool) eval.Score {
	f := &s.frames[ply]
	principal := beta-alpha > 1
	slot, hashMove := s.table.slot(p), -1
	if s.table.holds(slot, p) {
		hashMove = int(slot.move)
		if score := slot.scoreAt(ply); !principal && slot.cutsOff(p, depth, score, beta, s.options.Exact) {
			return score
		}
	}
	if quiet {
		if !p.CanMove() {
			return eval.Score(ply) - eval.Win
		}
		if !principal && depth <= s.pruning.deepest && !beta.Decisive() {
			enough := beta + s.pruning.margins[depth]
			if static := s.evaluator.within(p, enough, enough); static >= enough {
				return (static + beta) / 2
			}
		}
		f.moves = p.AppendMoves(f.moves[:0])
	}
	if ply == 0 {
		hashMove = s.rootMove()
	}
	s.rank(p.Side(), ply, hashMove)
	best, chosen := s.tryMoves(p, depth, ply, alpha, beta)
	if s.stopped {
		return 0
	}
	if best <= alpha && hashMove >= 0 {
		chosen = hashMove
	}
	s.table.store(slot, p, depth, ply, best, boundOf(best, alpha, beta), chosen)
	return best
}

// tryMoves searches the frame's moves until one reaches beta, and returns the
// best score and its move's index.
func (s *Searcher) tryMoves(p game.Position, depth, ply int, alpha, beta eval.Score) (best eval.Score, chosen int) {
	f := &s.frames[ply]
	principal := beta-alpha > 1
	best = -infinity
	for tried := range f.moves {
		index := f.next(tried)
		f.played = f.moves[index]
		child := p.Play(f.played)
		low, high := alpha, beta
		if ply == 0 {
			low, high = s.variety.without(child, alpha), s.variety.without(child, beta)
		}
		var score eval.Score
		if tried == 0 {
			score = -s.search(child, depth-1, ply+1, -high, -low)
		} else {
			reduction := s.pruning.reduction(depth, tried, f.played, principal)
			score = -s.search(child, depth-1-reduction, ply+1, -low-1, -low)
			if score > low && reduction > 0 {
				score = -s.search(child, depth-1, ply+1, -low-1, -low)
			}
			if score > low && score < high {
				score = -s.search(child, depth-1, ply+1, -high, -low)
			}
		}
		if ply == 0 {
			score = s.variety.with(child, score)
		}
		if s.stopped {
			break
		}
		if score > best {
			best, chosen = score, index
		}
		if score > alpha {
			alpha = score
			if principal {
				f.follow(&s.frames[ply+1])
			}
			if ply == 0 {
				s.adopt(s.variety.without(child, score))
			}
		}
		if score >= beta {
			s.reward(p.Side(), ply, depth, tried)
			break
		}
	}
	return best, chosen
}

// repeats reports whether p has occurred on the way from the root. The rules
// allow that, but a side that can win has no need of it.
func (s *Searcher) repeats(p game.Position, ply int) bool {
	for back := 4; back <= min(p.Quiet(), ply); back += 2 {
		if s.frames[ply-back].key == p.Key() {
			return true
		}
	}
	return false
}

// finalScore scores a finished game, so that a quicker win is worth more.
func finalScore(p game.Position, ply int) eval.Score {
	if p.CanMove() {
		return 0
	}
	return eval.Score(ply) - eval.Win
}

// tableWin scores a win that the tables know. It lies well below a win that the
// search has seen to its end.
const tableWin eval.Score = 20000

// probe scores p, met ply plies from the root, if the tables hold it. A win with
// fewer pieces left, or fewer steps to make, is worth more.
func probe(tables *solver.Tables, p game.Position, ply int) (score eval.Score, known bool) {
	if p.PieceCount() > tables.Pieces() || !p.CanMove() {
		return 0, false
	}
	value, steps := tables.Probe(p)
	score = tableWin - eval.Score(p.PieceCount()*game.MaxQuietLimit+steps+ply)
	switch value {
	case solver.Win:
		return score, true
	case solver.Loss:
		return -score, true
	}
	return 0, value == solver.Draw
}
