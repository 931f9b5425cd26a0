package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/solver"
)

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
