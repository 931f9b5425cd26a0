// Package quiescence plays out forced captures, so that an evaluation sees only
// quiet positions.
package quiescence

import "alquerque/game"

// Search evaluates p after the best sequence of forced captures. A win scores win.
// It lists the captures in scratch, which is empty and has room to spare.
func Search[Score ~int32](evaluate func(game.Position) Score, win Score, p game.Position, scratch []game.Move) Score {
	s := search[Score]{evaluate, win}
	return s.within(p, -win, win, scratch)
}

type search[Score ~int32] struct {
	evaluate func(game.Position) Score
	win      Score
}

func (s *search[Score]) within(p game.Position, alpha, beta Score, scratch []game.Move) Score {
	switch {
	case !p.CanMove():
		return -s.win
	case p.StepsLeft() <= 0:
		return 0
	case p.Jumpers() == 0:
		return s.evaluate(p)
	}
	captures := p.AppendMoves(scratch)
	for _, m := range captures {
		if alpha = max(alpha, -s.within(p.Play(m), -beta, -alpha, captures[len(captures):])); alpha >= beta {
			break
		}
	}
	return alpha
}
