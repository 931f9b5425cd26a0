package alphabeta

import (
	"math"
	"slices"

	"alquerque/game"
)

// frame is the search's workspace at one ply.
type frame struct {
	moves  []game.Move
	ranks  []rankedMove
	line   []game.Move
	played game.Move
	key    uint64
}

// rankedMove holds a priority above a move's index, so that one comparison orders both.
type rankedMove int64

const indexBits = 16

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

// next returns the index of the best move not yet tried. Most nodes end after a
// move or two, so sorting would be wasted. Inlined, it would be compiled with
// branches, which the processor cannot predict here.
//
//go:noinline
func (f *frame) next(tried int) int {
	rest := f.ranks[tried:]
	best := rest[0]
	for i := 1; i < len(rest); i++ {
		best, rest[i] = max(best, rest[i]), min(best, rest[i])
	}
	rest[0] = best
	return best.index()
}

func rankMove(priority, index int) rankedMove {
	return rankedMove(priority)<<indexBits | rankedMove(^uint16(index))
}

func (r rankedMove) index() int { return int(^uint16(r)) }

// follow makes the frame's line the move just played and then the child's line.
func (f *frame) follow(child *frame) { f.line = append(append(f.line[:0], f.played), child.line...) }

// history remembers which quiet steps have refuted others: by side, and by the
// point where the move before ended.
type history struct {
	steps   [2]stepScores
	replies [2][32]stepScores
}

// stepScores is indexed by stepIndex.
type stepScores [256]int16

// stepIndex numbers a quiet step by its origin and direction.
func stepIndex(m game.Move) uint8 { return uint8(m.From())<<3 | directions[(m.To()-m.From())&15] }

// directions numbers the eight distances between neighbours, taken modulo 16.
var directions = [16]uint8{1: 0, 15: 1, 5: 2, 6: 3, 7: 4, 11: 5, 10: 6, 9: 7}

const historyLimit = 1 << 13

func (h *history) halve() {
	for side := range h.steps {
		for i := range h.steps[side] {
			h.steps[side][i] /= 2
		}
	}
}

func (s *Searcher) scoresAt(side game.Side, ply int) (steps, replies *stepScores) {
	var after game.Point
	if ply > 0 {
		after = s.frames[ply-1].played.To()
	}
	return &s.history.steps[side&1], &s.history.replies[side&1][after&31]
}

// rank gives each move a priority: the hash move first, then long captures or steps
// with a good history.
func (s *Searcher) rank(side game.Side, ply, hashMove int) {
	f := &s.frames[ply]
	f.ranks = slices.Grow(f.ranks[:0], len(f.moves))[:len(f.moves)]
	ranks := f.ranks[:len(f.moves)]
	if f.moves[0].IsCapture() {
		for i := range f.moves {
			ranks[i] = rankMove(f.moves[i].Taken().Count(), i)
		}
	} else {
		steps, replies := s.scoresAt(side, ply)
		for i := range f.moves {
			step := stepIndex(f.moves[i])
			ranks[i] = rankMove(int(steps[step])+int(replies[step]), i)
		}
	}
	if hashMove >= 0 && hashMove < len(ranks) {
		ranks[hashMove] = rankMove(math.MaxInt32, hashMove)
	}
}

// reward credits the step that reached beta, and blames those tried before it.
func (s *Searcher) reward(side game.Side, ply, depth, tried int) {
	f := &s.frames[ply]
	if f.played.IsCapture() {
		return
	}
	steps, replies := s.scoresAt(side, ply)
	bonus := min(depth*64, historyLimit/8)
	for i, ranked := range f.ranks[:tried+1] {
		change, step := -bonus, stepIndex(f.moves[ranked.index()])
		if i == tried {
			change = bonus
		}
		// The pull towards zero keeps a score within historyLimit.
		steps[step] += int16(change - int(steps[step])*bonus/historyLimit)
		replies[step] += int16(change - int(replies[step])*bonus/historyLimit)
	}
}
