package openings

import "alquerque/game"

// judge is a plain alpha-beta search that counts material. It is apart from the
// bots' search and weights, so that improving those changes no book.
type judge struct{ stack []game.Move }

// balance returns the mover's lead in pieces after depth plies and any captures
// then pending, held within low and high. Forced moves cost no depth.
func (j *judge) balance(p game.Position, depth, low, high int) int {
	if depth <= 0 && p.Jumpers() == 0 && p.CanMove() {
		return min(max(p.Mover().Count()-p.Other().Count(), low), high)
	}
	first := len(j.stack)
	j.stack = p.AppendMoves(j.stack)
	moves := j.stack[first:]
	if len(moves) == 0 && p.CanMove() {
		low = max(low, 0) // drawn by the quiet limit
	}
	if len(moves) > 1 {
		depth--
	}
	for _, m := range moves {
		low = max(low, -j.balance(p.Play(m), depth, -high, -low))
		if low >= high {
			break
		}
	}
	j.stack = j.stack[:first]
	return min(low, high)
}
