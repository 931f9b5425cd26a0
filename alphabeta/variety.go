package alphabeta

import (
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
)

// variety gives each move at the root a small random bonus, so that the seed
// decides among moves of about equal worth and no extra node is searched.
type variety struct {
	seed uint64
	// unit is the evaluation's scale as a score, or zero for a bot that does not vary.
	unit float64
	// A bonus is less than width.
	width eval.Score
}

// The largest bonus, in units of the evaluation's scale. After the opening a small
// difference of score often decides the game, so it hardly does more than break ties.
const (
	openingPieces            = 17
	openingBonus, laterBonus = 0.15, 0.05
	// The worse the position, the less a difference of score changes the expected result.
	// So the bonus grows by a share of the deficit; after the opening, only beyond hopeless.
	deficitShare = 4
	hopeless     = 8
)

func newVariety(options Options, scale float64) variety {
	if !options.Vary {
		return variety{}
	}
	return variety{unit: scale * float64(eval.Piece)}
}

// expect sets the width for an iteration, from the score of the one before.
func (v *variety) expect(p game.Position, score eval.Score) {
	width, deficit := max(2, eval.Score(openingBonus*v.unit)), -score
	if p.PieceCount() < openingPieces {
		width, deficit = eval.Score(laterBonus*v.unit), deficit-eval.Score(hopeless*v.unit)
	}
	switch {
	case v.unit == 0:
		v.width = 0
	case score.Decisive():
		v.width = width
	default:
		v.width = width + max(0, deficit)/deficitShare
	}
}

func (v *variety) bonus(child game.Position) eval.Score {
	return eval.Score(rng.Mix(child.Key()^v.seed) >> 32 * uint64(v.width) >> 32)
}

// with adds the bonus of the move that leads to child. A proven score gets none.
func (v *variety) with(child game.Position, score eval.Score) eval.Score {
	if score.Decisive() {
		return score
	}
	return min(score+v.bonus(child), eval.Limit)
}

// without undoes with.
func (v *variety) without(child game.Position, score eval.Score) eval.Score {
	if score.Decisive() {
		return score
	}
	return max(score-v.bonus(child), -eval.Limit)
}
