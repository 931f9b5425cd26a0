package alphabeta

import (
	"slices"

	"alquerque/game"
)

// history remembers which quiet steps have refuted others: by side, and by the
// point where the move before ended.
type history struct {
	steps   [2]stepScores
	replies [2][32]stepScores
}

// stepScores is indexed by [game.Step].
type stepScores [256]int16

const historyLimit = 1 << 13

func (h *history) scoresAfter(side game.Side, landed game.Point) (steps, replies *stepScores) {
	return &h.steps[side&1], &h.replies[side&1][landed&31]
}

// reward credits the last of the steps tried, which reached beta, and blames the others.
func (h *history) reward(side game.Side, landed game.Point, depth int, tried []rankedMove) {
	steps, replies := h.scoresAfter(side, landed)
	bonus := min(depth*64, historyLimit/8)
	for i, m := range tried {
		change, step := -bonus, m.step()
		if i == len(tried)-1 {
			change = bonus
		}
		// The pull towards zero keeps a score within historyLimit.
		steps[step] += int16(change - int(steps[step])*bonus/historyLimit)
		replies[step] += int16(change - int(replies[step])*bonus/historyLimit)
	}
}

func (h *history) halve() {
	for side, steps := range &possibleSteps {
		for _, step := range steps {
			h.steps[side][step] /= 2
		}
	}
}

// possibleSteps lists each side's steps from every point.
var possibleSteps = func() (bySide [2][]game.Step) {
	for at := range game.Board.All() {
		for side, p := range [...]game.Position{game.Rules{}.Position(at.Set(), 0, game.Black, 0), game.Rules{}.Position(0, at.Set(), game.White, 0)} {
			steps := p.Steps()
			bySide[side] = slices.AppendSeq(bySide[side], steps.All())
		}
	}
	return bySide
}()
