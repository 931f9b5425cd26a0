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
	epoch uint8 // entries of other epochs count as empty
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
	shift   uint
	epoch   uint8
	rules   game.Rules
}

func newTable(bytes int) table {
	const entryBytes, fewest = 16, 64
	width := bits.Len(uint(max(bytes/entryBytes, fewest))) - 1
	return table{entries: make([]entry, 1<<width), shift: uint(64 - width), epoch: 1}
}

func (t *table) forget() {
	t.epoch++
	if t.epoch == 0 {
		clear(t.entries)
		t.epoch = 1
	}
}

// useRules forgets what was found under another quiet limit.
func (t *table) useRules(rules game.Rules) {
	if rules != t.rules {
		t.forget()
		t.rules = rules
	}
}

// slot ignores the quiet count, so that a best move serves at every count.
func (t *table) slot(p game.Position) *entry {
	return &t.entries[hashOf(p)>>(t.shift&63)]
}

// hashOf spreads boards evenly over its high bits.
func hashOf(p game.Position) uint64 { return p.Key() * 0x9E3779B97F4A7C15 }

func (t *table) holds(e *entry, p game.Position) bool { return e.key == p.Key() && e.epoch == t.epoch }

func (t *table) store(e *entry, p game.Position, depth, ply int, score eval.Score, b bound, move moveID) {
	const muchDeeper = 3
	if t.holds(e, p) && int(e.depth) > depth+muchDeeper && int(e.left) == p.StepsLeft() {
		return
	}
	*e = entry{p.Key(), int16(shifted(score, ply)), move, uint8(depth), b, uint8(p.StepsLeft()), t.epoch}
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
