package alphabeta

import (
	"math"
	"slices"

	"alquerque/game"
)

// frame is the search's workspace at one ply.
type frame struct {
	// key is set in a position whose steps are searched. No other can be repeated.
	key uint64
	// landed is where the move before ended.
	landed game.Point
	// order holds the moves to try, the best first.
	order []rankedMove
	// moves holds the captures, or at the root any moves.
	moves []game.Move
	line  []game.Move
}

// moveID names a move of one position: a [game.Step], or the index of a capture.
type moveID uint16

const noMove moveID = math.MaxUint16

// rankedMove holds a priority above a move's inverted id, so that one comparison
// orders by priority and then as the moves are generated.
type rankedMove int64

func rankMove(priority int, id moveID) rankedMove { return rankedMove(priority)<<16 | rankedMove(^id) }

func (r rankedMove) id() moveID      { return ^moveID(r) }
func (r rankedMove) step() game.Step { return game.Step(r.id()) }

// dropRepeats keeps one path for each set of captures that end alike. The frame must hold a move.
func (f *frame) dropRepeats(p game.Position) {
	distinct := f.moves[:1]
	for _, m := range f.moves[1:] {
		const shortestLoop = 3
		same := func(kept game.Move) bool { return p.Play(kept) == p.Play(m) }
		if m.Taken().Count() < shortestLoop || !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, m)
		}
	}
	f.moves = distinct
}

// orderCaptures puts the hash move first, and then the longest.
func (f *frame) orderCaptures(hashMove moveID) {
	order := f.order[:0]
	for i := range f.moves {
		priority := f.moves[i].Taken().Count()
		if moveID(i) == hashMove {
			priority = math.MaxInt32
		}
		order = append(order, rankMove(priority, moveID(i)))
	}
	f.order = order
	insertFrom(order, 1)
}

// orderSteps puts the hash move first, and then the steps with the best history.
func (f *frame) orderSteps(p game.Position, hashMove moveID, h *history) {
	if cap(f.order) < game.MaxSteps {
		f.order = make([]rankedMove, game.MaxSteps)
	}
	order, n := (*[game.MaxSteps]rankedMove)(f.order[:game.MaxSteps]), 0
	const last = math.MinInt32
	order[1], order[2], order[3], order[4], order[5], order[6], order[7] = last, last, last, last, last, last, last
	steps := p.Steps()
	scores, replies := h.scoresAfter(p.Side(), f.landed)
	if hashMove != noMove {
		steps.Remove(game.Step(hashMove))
		order[0], n = rankMove(math.MaxInt32, hashMove), 1
	}
	for step := range steps.All() {
		order[n&(game.MaxSteps-1)] = rankMove(int(scores[step])+int(replies[step]), moveID(step))
		n++
	}
	f.order = f.order[:n]
	sortEight((*[8]rankedMove)(order[:]))
	if n > 8 {
		insertFrom(f.order, 8)
	}
}

// sortEight is a sorting network, the largest first. The processor could not predict
// the branches of an ordinary sort.
func sortEight(m *[8]rankedMove) {
	sort := func(a, b rankedMove) (rankedMove, rankedMove) {
		if a < b {
			a, b = b, a
		}
		return a, b
	}
	a, b, c, d, e, f, g, h := m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	four := func(a, b, c, d rankedMove) (_, _, _, _ rankedMove) {
		a, b = sort(a, b)
		c, d = sort(c, d)
		a, c = sort(a, c)
		b, d = sort(b, d)
		b, c = sort(b, c)
		return a, b, c, d
	}
	a, b, c, d = four(a, b, c, d)
	e, f, g, h = four(e, f, g, h)
	a, e = sort(a, e)
	b, f = sort(b, f)
	c, g = sort(c, g)
	d, h = sort(d, h)
	c, e = sort(c, e)
	d, f = sort(d, f)
	b, c = sort(b, c)
	d, e = sort(d, e)
	f, g = sort(f, g)
	m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7] = a, b, c, d, e, f, g, h
}

// insertFrom sorts moves whose first few are in order. Inlined, it would be compiled with branches.
//
//go:noinline
func insertFrom(order []rankedMove, sorted int) {
	for ; sorted < len(order); sorted++ {
		m := order[sorted]
		for i, before := range order[:sorted] {
			order[i], m = max(before, m), min(before, m)
		}
		order[sorted] = m
	}
}

func (f *frame) move(id moveID, quiet bool) game.Move {
	if quiet {
		return game.Step(id).Move()
	}
	return f.moves[id]
}

// follow makes the frame's line a move and then the child's line.
func (f *frame) follow(m game.Move, child *frame) {
	f.line = append(append(f.line[:0], m), child.line...)
}
