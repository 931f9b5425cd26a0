package openings

import (
	"math"
	"slices"

	"alquerque/game"
)

// judge is a search that counts material. It is apart from the bots' search and
// weights, so that improving those changes no book. Its answers are those of plain
// minimax: its memory and its order of moves only save time.
type judge struct {
	known [1 << knownBits]knownLead
	// killers holds, by depth and side, the quiet step that was last enough.
	killers [maxDepth + 1][2]game.Step
}

// knownLead bounds the mover's lead in a search of one position to one depth.
type knownLead struct {
	position        game.Position
	depth           int8
	atLeast, atMost int8
}

const (
	knownBits, maxDepth = 12, 6
	// Shallower searches cost less than looking them up, or than ordering their steps.
	recallFrom, orderFrom = 3, 4
)

// leadIs reports whether the mover is exactly so many pieces ahead after depth
// plies and any captures then pending. Forced moves cost no depth.
func (j *judge) leadIs(p game.Position, depth, lead int) bool {
	return !j.reaches(p, depth, lead+1) && j.reaches(p, depth, lead)
}

// reaches reports whether the mover can force a lead of at least goal.
func (j *judge) reaches(p game.Position, depth, goal int) bool {
	jumpers := p.Jumpers()
	switch {
	case jumpers == 0 && depth <= 0:
		return p.Lead() >= goal && p.CanMove()
	case p.StepsLeft() <= 0:
		return goal <= 0 && p.CanMove() // drawn by the quiet limit
	case jumpers == 0 && depth < recallFrom:
		return j.trySteps(p, depth, goal)
	case jumpers == 0:
		return j.recall(p, depth, goal)
	}
	// Any capture is usually enough, so the list is seldom made.
	next, _, only := p.PlayAnyCapture(jumpers)
	if only {
		return !j.reaches(next, depth, 1-goal)
	}
	return !j.reaches(next, depth-1, 1-goal) || j.tryOtherCaptures(p, next, depth, goal)
}

// recall is trySteps with a memory.
func (j *judge) recall(p game.Position, depth, goal int) bool {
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
	reached := j.trySteps(p, depth, goal)
	if reached {
		bounds.atLeast = int8(goal)
	} else {
		bounds.atMost = int8(goal - 1)
	}
	*known = bounds
	return reached
}

// tryOtherCaptures is reaches for a mover with a choice of captures, of which one has failed.
func (j *judge) tryOtherCaptures(p, failed game.Position, depth, goal int) bool {
	var scratch [8]game.Move
	for _, m := range p.AppendCaptures(scratch[:0]) {
		if next := p.Play(m); next != failed && !j.reaches(next, depth-1, 1-goal) {
			return true
		}
	}
	return false
}

// trySteps is reaches for a mover without a capture.
func (j *judge) trySteps(p game.Position, depth, goal int) bool {
	steps, killer, left := p.Steps(), &j.killers[depth][p.Side()], depth
	if steps.Count() > 1 {
		left--
	}
	if depth >= orderFrom {
		return j.tryInOrder(p, left, goal)
	}
	if first := *killer; steps.Has(first) {
		if !j.reaches(p.PlayStep(first), left, 1-goal) {
			return true
		}
		steps.Remove(first)
	}
	for step := range steps.All() {
		if !j.reaches(p.PlayStep(step), left, 1-goal) {
			*killer = step
			return true
		}
	}
	return false
}

// tryInOrder starts with the steps that reach the goal at once, and among those with
// the ones that leave the fewest replies to refute. Depth is what is left after the step.
func (j *judge) tryInOrder(p game.Position, depth, goal int) bool {
	// An entry holds the number of replies above the step.
	order, steps := make([]int, 0, game.MaxSteps), p.Steps()
	for step := range steps.All() {
		child, replies := p.PlayStep(step), 0
		if j.reaches(child, 0, 1-goal) {
			replies = game.MaxSteps
		} else if end, choice := child.PlayOnlyCaptures(); !choice && end.Side() == child.Side() {
			open := end.Steps()
			replies = open.Count()
		}
		order = append(order, replies<<8|int(step))
	}
	slices.Sort(order)
	return slices.ContainsFunc(order, func(entry int) bool { return !j.reaches(p.PlayStep(game.Step(entry)), depth, 1-goal) })
}
