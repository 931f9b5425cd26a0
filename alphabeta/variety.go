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
	// A bonus is less than width. Both widths are zero for a bot that does not vary.
	width, levelWidth eval.Score
}

const (
	// levelBonus is the largest bonus in a level position, in units of the evaluation's scale.
	levelBonus = 0.15
	// The worse the position, the less a difference of score changes the expected
	// result. So the largest bonus grows by this share of the deficit.
	deficitShare = 4
)

func newVariety(options Options, scale float64) variety {
	if !options.Vary {
		return variety{}
	}
	return variety{levelWidth: max(2, eval.Score(levelBonus*scale*float64(eval.Piece)))}
}

// expect sets the width for an iteration, from the score of the one before.
func (v *variety) expect(score eval.Score) {
	v.width = v.levelWidth
	if v.levelWidth > 0 && score < 0 && !score.Decisive() {
		v.width -= score / deficitShare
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
