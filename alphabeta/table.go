package alphabeta

import (
	"math/bits"

	"alquerque/eval"
	"alquerque/game"
)

// entry is what a search of one position found. It takes 16 bytes.
type entry struct {
	key   uint64 // the whole position, so entries are never confused
	score int16
	move  moveID
	depth uint8
	bound bound
	left  uint8 // the quiet steps that were left
}

type bound uint8

const (
	atLeast bound = 1 << iota
	atMost
)

func boundOf(score, alpha, beta eval.Score) (b bound) {
	if score > alpha {
		b |= atLeast
	}
	if score < beta {
		b |= atMost
	}
	return b
}

type table struct {
	entries []entry
	// used has a bit for each entry. It is small enough to stay close to the processor, so
	// an empty slot costs no wait for memory.
	used  []uint64
	shift uint
	rules game.Rules
}

func newTable(bytes int) table {
	const entryBytes, fewest = 16, 64
	width := bits.Len(uint(max(bytes/entryBytes, fewest))) - 1
	return table{entries: make([]entry, 1<<width), used: make([]uint64, 1<<width/64), shift: uint(64 - width)}
}

func (t *table) forget() { clear(t.used) }

// useRules forgets what was found under another quiet limit.
func (t *table) useRules(rules game.Rules) {
	if rules != t.rules {
		t.forget()
		t.rules = rules
	}
}

// slot is the index of an entry.
type slot uint64

// slotOf ignores the quiet count, so that a best move serves at every count.
func (t *table) slotOf(p game.Position) slot {
	return slot(p.Key() * 0x9E3779B97F4A7C15 >> (t.shift & 63))
}

// find returns p's entry, or nil.
func (t *table) find(at slot, p game.Position) *entry {
	if t.used[at/64]&(1<<(at%64)) == 0 || t.entries[at].key != p.Key() {
		return nil
	}
	return &t.entries[at]
}

func (t *table) store(at slot, p game.Position, depth, ply int, score eval.Score, b bound, move moveID) {
	const muchDeeper = 3
	if e := t.find(at, p); e != nil && int(e.depth) > depth+muchDeeper && int(e.left) == p.StepsLeft() {
		return
	}
	t.used[at/64] |= 1 << (at % 64)
	t.entries[at] = entry{p.Key(), int16(shifted(score, ply)), move, uint8(depth), b, uint8(p.StepsLeft())}
}

// shifted moves a proven result's distance by some plies. An entry counts it
// from its own position, and the search from the root.
func shifted(score eval.Score, plies int) eval.Score {
	switch {
	case score > eval.Limit:
		return score + eval.Score(plies)
	case score < -eval.Limit:
		return score - eval.Score(plies)
	}
	return score
}

func (e *entry) scoreAt(ply int) eval.Score { return shifted(eval.Score(e.score), -ply) }

// farFromLimit is how many steps must remain beyond the horizon for one quiet
// count to stand in for another.
const farFromLimit = 12

// cutsOff reports whether the entry answers a null-window search of p just below beta.
func (e *entry) cutsOff(p game.Position, depth int, score, beta eval.Score, exact bool) bool {
	needed := atMost
	if score >= beta {
		needed = atLeast
	}
	left, leftThen := p.StepsLeft(), int(e.left)
	switch {
	case e.bound&needed == 0 || int(e.depth) < depth:
		return false
	case exact:
		return int(e.depth) == depth && left == leftThen
	case score.Decisive():
		return left >= leftThen // a win stays one with more steps in hand, but not with fewer
	}
	return left == leftThen || min(left, leftThen) > int(e.depth)+farFromLimit
}
