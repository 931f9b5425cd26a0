package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

const (
	maxPly   = 2 * maxDepth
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
	if p.StepsLeft() <= 0 {
		return finalScore(p, ply)
	}
	if ply > 0 {
		if s.options.Tables != nil {
			if score, known := probe(s.options.Tables, p, ply); known {
				return score
			}
		}
		if min(p.Quiet(), ply) >= 4 && !s.options.Exact && s.repeats(p, ply) {
			return 0
		}
	}
	jumpers := p.Jumpers()
	if jumpers == 0 && depth <= 0 || ply == maxPly {
		if !p.CanMove() {
			return eval.Score(ply) - eval.Win
		}
		return s.evaluator.withNoise(p, s.evaluator.within(p, alpha, beta))
	}
	if jumpers == 0 {
		return s.expand(p, depth, ply, alpha, beta, true)
	}
	// A node with a null window keeps no line, so it needs no list of moves. The root never has one.
	if beta-alpha == 1 && jumpers&(jumpers-1) == 0 && !s.options.Exact {
		if child, landed, only := p.PlayAnyCapture(jumpers); only {
			s.frames[ply+1].landed = landed
			return -s.search(child, depth, ply+1, -beta, -alpha)
		}
	}
	return s.searchCaptures(p, max(depth, 0), ply, alpha, beta)
}

// searchCaptures is search for a mover who must capture. A forced capture is not worth
// a table entry, nor is a choice among captures past the horizon.
func (s *Searcher) searchCaptures(p game.Position, depth, ply int, alpha, beta eval.Score) eval.Score {
	f := &s.frames[ply]
	f.moves = p.AppendCaptures(f.moves[:0])
	if len(f.moves) > 1 {
		f.dropRepeats(p)
	}
	switch {
	case len(f.moves) == 1 && ply > 0:
		if s.options.Exact {
			depth--
		}
		m, next := f.moves[0], &s.frames[ply+1]
		next.landed, next.line = m.To(), next.line[:0]
		score := -s.search(p.Play(m), depth, ply+1, -beta, -alpha)
		if beta-alpha > 1 {
			f.follow(m, next)
		}
		return score
	case depth == 0:
		f.orderCaptures(noMove)
		best, _ := s.tryMoves(p, depth, ply, alpha, beta, false)
		return best
	}
	return s.expand(p, depth, ply, alpha, beta, false)
}

// expand is search for a position that is worth a table entry. Its captures,
// if it has any, are in the frame already.
func (s *Searcher) expand(p game.Position, depth, ply int, alpha, beta eval.Score, quiet bool) eval.Score {
	f := &s.frames[ply]
	principal := beta-alpha > 1
	slot, hashMove := s.table.slotOf(p), noMove
	if known := s.table.find(slot, p); known != nil {
		hashMove = known.move
		if score := known.scoreAt(ply); !principal && known.cutsOff(p, depth, score, beta, s.options.Exact) {
			return score
		}
	}
	if ply == 0 {
		hashMove = s.rootMove(p)
	}
	if quiet {
		if !p.CanMove() {
			return eval.Score(ply) - eval.Win
		}
		if !principal && depth <= s.pruning.deepest && !beta.Decisive() {
			enough := beta + s.pruning.margins[depth]
			if static := s.evaluator.withNoise(p, s.evaluator.within(p, enough, enough)); static >= enough {
				return (static + beta) / 2
			}
		}
		f.key = p.Key()
		f.orderSteps(p, hashMove, &s.history)
	} else {
		f.orderCaptures(hashMove)
	}
	var best eval.Score
	var chosen moveID
	if quiet && beta-alpha == 1 {
		best, chosen = s.trySteps(p, depth, ply, beta)
	} else {
		best, chosen = s.tryMoves(p, depth, ply, alpha, beta, quiet)
	}
	if s.stopped {
		return 0
	}
	if best <= alpha && hashMove != noMove {
		chosen = hashMove
	}
	s.table.store(slot, p, depth, ply, best, boundOf(best, alpha, beta), chosen)
	return best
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
