package strategy

import (
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/tally"
)

// record is a game with its positions.
type record struct {
	*datasets.Game
	unit tally.Unit
	hash uint64
	// positions has the one before each move, and the last.
	positions []game.Position
	// steps lists the plies at which a player chose a quiet step soon after a capture,
	// and settled those of them at which neither side had a capture.
	steps, settled []int
}

// freshSteps is how long after a capture positions are sampled. Later ones are
// mostly the shuffling of a draw, and would outnumber all others.
const freshSteps = 10

// load replaces the game, and reuses the memory.
func (r *record) load(g *datasets.Game, unit tally.Unit, hash uint64) {
	*r = record{g, unit, hash, append(r.positions[:0], g.Start), r.steps[:0], r.settled[:0]}
	for ply, m := range g.Moves {
		p := r.positions[ply]
		r.positions = append(r.positions, p.Play(m))
		if ply < g.OpeningPlies || m.IsCapture() || p.Quiet() > freshSteps {
			continue
		}
		r.steps = append(r.steps, ply)
		if !threatened(p) {
			r.settled = append(r.settled, ply)
		}
	}
}

// taken returns the number of pieces that a ply took, which is zero after the end.
func (r *record) taken(ply int) int {
	if ply >= len(r.Moves) {
		return 0
	}
	return r.Moves[ply].Taken().Count()
}

// sacrifices yields the ply of each chosen step that left a piece to be taken, and
// the pieces that its side had gained when the captures stopped.
func (r *record) sacrifices(yield func(ply, gain int) bool) {
	for ply := r.OpeningPlies; ply < len(r.Moves); ply++ {
		if r.taken(ply) > 0 || r.taken(ply+1) == 0 {
			continue
		}
		gain := 0
		for next, sign := ply+1, -1; r.taken(next) > 0; next, sign = next+1, -sign {
			gain += sign * r.taken(next)
		}
		if !yield(ply, gain) {
			return
		}
	}
}

// threatened reports whether the waiting side could capture if it were to move.
func threatened(p game.Position) bool {
	return p.Rules().Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side().Opponent(), 0).Jumpers() != 0
}

// detach copies a game, so that keeping it does not keep its whole file in memory.
func detach(g *datasets.Game) *datasets.Game {
	own := *g
	own.Moves, own.Searches = slices.Clone(g.Moves), nil
	return &own
}
