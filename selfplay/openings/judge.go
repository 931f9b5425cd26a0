package openings

import (
	"math"

	"alquerque/game"
)

// judge is a search that counts material. It is apart from the bots' search and
// weights, so that improving those changes no book. Its answers are those of plain
// minimax: its memory and its order of moves only save time.
type judge struct {
	scratch [1024]game.Move
	known   [1 << knownBits]knownLead
	// killers holds, by depth and side, the quiet step that was last enough.
	killers [maxDepth + 1][2]game.Move
}

// knownLead bounds the mover's lead in a search of one position to one depth.
type knownLead struct {
	position        game.Position
	depth           int8
	atLeast, atMost int8
}

const knownBits, maxDepth = 15, 6

// leadIs reports whether the mover is exactly so many pieces ahead after depth
// plies and any captures then pending. Forced moves cost no depth.
func (j *judge) leadIs(p game.Position, depth, lead int) bool {
	return !j.reaches(p, depth, lead+1, j.scratch[:0]) && j.reaches(p, depth, lead, j.scratch[:0])
}

// reaches reports whether the mover can force a lead of at least goal.
func (j *judge) reaches(p game.Position, depth, goal int, scratch []game.Move) bool {
	end, choice := p.PlayOnlyCaptures()
	turned := end.Side() != p.Side()
	if turned {
		goal = 1 - goal
	}
	switch {
	case end.StepsLeft() <= 0 && (depth > 0 || end.Jumpers() != 0):
		return turned != (goal <= 0 && end.CanMove()) // drawn by the quiet limit
	case !choice && depth <= 0:
		return turned != (end.Mover().Count()-end.Other().Count() >= goal && end.CanMove())
	case choice:
		return turned != j.tryCaptures(end, depth, goal, scratch)
	case depth == 1:
		return turned != j.trySteps(end, depth, goal, scratch)
	}
	return turned != j.recall(end, depth, goal, scratch)
}

// recall is trySteps with a memory.
func (j *judge) recall(p game.Position, depth, goal int, scratch []game.Move) bool {
	known := &j.known[(p.Key()+uint64(depth)<<29)*0x9E3779B97F4A7C15>>(64-knownBits)]
	bounds := *known
	switch {
	case bounds.position != p || int(bounds.depth) != depth:
		bounds = knownLead{p, int8(depth), math.MinInt8, math.MaxInt8}
	case int(bounds.atLeast) >= goal:
		return true
	case int(bounds.atMost) < goal:
		return false
	}
	reached := j.trySteps(p, depth, goal, scratch)
	if reached {
		bounds.atLeast = int8(goal)
	} else {
		bounds.atMost = int8(goal - 1)
	}
	*known = bounds
	return reached
}

// tryCaptures is reaches for a mover with a choice of captures.
func (j *judge) tryCaptures(p game.Position, depth, goal int, scratch []game.Move) bool {
	captures := p.AppendCaptures(scratch)
	for i := range captures {
		if !j.reaches(p.Play(captures[i]), depth-1, 1-goal, captures[len(captures):]) {
			return true
		}
	}
	return false
}

// trySteps is reaches for a mover without a capture. It starts with the killer,
// which is often enough before any list is made.
func (j *judge) trySteps(p game.Position, depth, goal int, scratch []game.Move) bool {
	killer, tried := &j.killers[depth][p.Side()], game.Move{}
	ahead := p.Mover().Count()-p.Other().Count() >= goal
	if ahead && p.Mover().Has(killer.From()) && p.Empty().Has(killer.To()) && surelyHasChoice(p) {
		tried = *killer
		if !j.reaches(p.Play(tried), depth-1, 1-goal, scratch) {
			return true
		}
	}
	steps := p.AppendMoves(scratch)
	if len(steps) > 1 {
		depth--
	}
	for i := range steps {
		if steps[i] != tried && !j.reaches(p.Play(steps[i]), depth, 1-goal, steps[len(steps):]) {
			*killer = steps[i]
			return true
		}
	}
	return false
}

// surelyHasChoice reports whether two sideways steps on the inner ranks are open.
func surelyHasChoice(p game.Position) bool {
	inner := p.Mover() &^ (game.Rank(0) | game.Rank(game.Size-1))
	targets := (inner<<1 | inner>>1) & p.Empty()
	return targets&(targets-1) != 0
}
