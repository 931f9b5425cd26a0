package solver

import (
	"fmt"
	"math/bits"
	"sync"

	"alquerque/game"
)

// A table holds the positions of one material with Black to move; the colour
// symmetry gives the rest. It is cut into slices, one for each way to share out
// the pieces among the ranks. Within a slice, a position's index has a digit
// for each rank: the number of that rank's arrangement.
//
// Arrangements are numbered so that one of each mirror pair comes first. The
// lesser of a position's index and its mirror image's therefore has a small
// leading digit, and only that half of the slice is stored.

// material counts the pieces of the side to move and of the other.
type material struct{ mover, other int }

func (m material) String() string { return fmt.Sprintf("%dv%d", m.mover, m.other) }

// rankPattern is the content of a rank: the mover's five bits, then the other side's.
type rankPattern uint16

const (
	rankBits   = 5
	rankMask   = 1<<rankBits - 1
	rankStride = 6 // bits from one rank of game.Points to the next
)

func patternAt(mover, other game.Points, rank uint) rankPattern {
	return rankPattern(mover>>(rankStride*rank)&rankMask | other>>(rankStride*rank)&rankMask<<rankBits)
}

func (r rankPattern) sides() (mover, other game.Points) {
	return game.Points(r & rankMask), game.Points(r >> rankBits)
}

func (r rankPattern) mirror() rankPattern {
	mover, other := r.sides()
	return patternAt(mover.Mirror(), other.Mirror(), 0)
}

// rankClass lists the arrangements of a rank with given counts of pieces.
type rankClass struct {
	patterns []rankPattern
	leading  int // how many come no later than their mirror image
}

// rankCode is what the index needs to know about a pattern. Each field packs
// two numbers, so that one multiplication serves both.
type rankCode struct {
	digits uint64 // the pattern's number, and from bit 32 that of its mirror image
	counts uint32 // the mover's pieces, and from bit 16 the other side's
}

var rankClasses, rankCodes = numberRanks()

func numberRanks() (classes [game.Size + 1][game.Size + 1]rankClass, codes [1 << (2 * rankBits)]rankCode) {
	for _, leading := range []bool{true, false} {
		for r := range rankPattern(len(codes)) {
			mover, other := r.sides()
			if mover&other != 0 || leading != (r <= r.mirror()) {
				continue
			}
			class := &classes[mover.Count()][other.Count()]
			codes[r].digits |= uint64(len(class.patterns))
			codes[r.mirror()].digits |= uint64(len(class.patterns)) << 32
			codes[r].counts = uint32(mover.Count() | other.Count()<<16)
			class.patterns = append(class.patterns, r)
			if leading {
				class.leading++
			}
		}
	}
	return classes, codes
}

// profile counts a side's pieces on each rank.
type profile [game.Size]uint8

func (p profile) flipped() profile { return profile{p[4], p[3], p[2], p[1], p[0]} }

// code reads p as a number in base six, rank 1 first.
func (p profile) code() (code int) {
	for _, n := range p {
		code = 6*code + int(n)
	}
	return code
}

// advance is the number of forward steps that Black needs to reach p from rank 1.
func (p profile) advance() int { return int(p[1] + 2*p[2] + 3*p[3] + 4*p[4]) }

// profiles lists the profiles of each count of pieces, and profileNumbers gives
// the place in that list by code.
var profiles, profileNumbers = numberProfiles()

func numberProfiles() (lists [game.Size*game.Size + 1][]profile, numbers [1 << 13]uint16) {
	for code := range 6 * 6 * 6 * 6 * 6 {
		var p profile
		pieces := 0
		for rank, rest := game.Size-1, code; rank >= 0; rank, rest = rank-1, rest/6 {
			p[rank] = uint8(rest % 6)
			pieces += rest % 6
		}
		numbers[code] = uint16(len(lists[pieces]))
		lists[pieces] = append(lists[pieces], p)
	}
	return lists, numbers
}

// slice places the positions of two profiles in a table.
type slice struct {
	start, size uint32 // size is zero if the profiles overfill a rank
	strides     [game.Size]uint32
	lead        uint32 // the rank of the leading digit
}

func classesOf(mover, other profile) (classes [game.Size]*rankClass) {
	for rank := range classes {
		classes[rank] = &rankClasses[mover[rank]][other[rank]]
	}
	return classes
}

// newSlice leads with the rank that has the least share of symmetric arrangements.
func newSlice(mover, other profile, start uint32) slice {
	s, classes := slice{start: start, size: 1}, classesOf(mover, other)
	for rank, class := range classes {
		if best := classes[s.lead]; class.leading*len(best.patterns) < best.leading*len(class.patterns) {
			s.lead = uint32(rank)
		}
	}
	for rank, class := range classes {
		if uint32(rank) != s.lead {
			s.strides[rank] = s.size
			s.size *= uint32(len(class.patterns))
		}
	}
	s.strides[s.lead] = s.size
	s.size *= uint32(classes[s.lead].leading)
	return s
}

// index returns the place of a position within s, which must be its slice.
func (s *slice) index(mover, other game.Points) uint32 {
	return lesserHalf(codeAt(mover, other, 0).digits*uint64(s.strides[0]) +
		codeAt(mover, other, 1).digits*uint64(s.strides[1]) +
		codeAt(mover, other, 2).digits*uint64(s.strides[2]) +
		codeAt(mover, other, 3).digits*uint64(s.strides[3]) +
		codeAt(mover, other, 4).digits*uint64(s.strides[4]))
}

func codeAt(mover, other game.Points, rank uint) *rankCode {
	return &rankCodes[patternAt(mover, other, rank)]
}

func lesserHalf(pair uint64) uint32 { return min(uint32(pair), uint32(pair>>32)) }

// each visits the positions of the slice, one of each mirror pair.
func (s *slice) each(moverRanks, otherRanks profile, visit func(index uint32, mover, other game.Points)) {
	classes := classesOf(moverRanks, otherRanks)
	var place func(rank uint32, pair uint64, mover, other game.Points)
	place = func(rank uint32, pair uint64, mover, other game.Points) {
		patterns := classes[rank].patterns
		if rank == s.lead {
			patterns = patterns[:classes[rank].leading]
		}
		for _, r := range patterns {
			m, o := r.sides()
			m, o = mover|m<<(rankStride*rank), other|o<<(rankStride*rank)
			pair := pair + rankCodes[r].digits*uint64(s.strides[rank])
			if rank > 0 {
				place(rank-1, pair, m, o)
			} else if index := uint32(pair); index == lesserHalf(pair) {
				visit(index, m, o)
			}
		}
	}
	place(game.Size-1, 0, 0, 0)
}

// layout holds the slices of a material, by the mover's profile and then the other side's.
type layout struct {
	slices []slice
	width  int // the number of the other side's profiles
	size   int64
}

// layouts are worked out on first use and shared by all tables.
var layouts = func() (all [MaxTablePieces][MaxTablePieces]func() layout) {
	for mover := range all {
		for other := range all[mover] {
			all[mover][other] = sync.OnceValue(func() layout { return newLayout(material{mover, other}) })
		}
	}
	return all
}()

func (m material) layout() layout { return layouts[m.mover][m.other]() }

func newLayout(m material) layout {
	l := layout{width: len(profiles[m.other])}
	l.slices = make([]slice, 0, len(profiles[m.mover])*l.width)
	for _, mover := range profiles[m.mover] {
		for _, other := range profiles[m.other] {
			s := newSlice(mover, other, uint32(l.size))
			l.slices = append(l.slices, s)
			l.size += int64(s.size)
		}
	}
	return l
}

func (l *layout) sliceOf(mover, other profile) *slice {
	return &l.slices[int(profileNumbers[mover.code()])*l.width+int(profileNumbers[other.code()])]
}

// table holds the scores of one material.
type table struct {
	layout
	scores []byte
}

// tableSet holds tables by the mover's pieces and the other side's.
type tableSet [16][16]table

// score looks up a position in which both sides have pieces and Black moves.
func (set *tableSet) score(mover, other game.Points) score {
	t := &set[bits.OnesCount32(uint32(mover))&15][bits.OnesCount32(uint32(other))&15]
	a, b, c := codeAt(mover, other, 0), codeAt(mover, other, 1), codeAt(mover, other, 2)
	d, e := codeAt(mover, other, 3), codeAt(mover, other, 4)
	codes := 1296*a.counts + 216*b.counts + 36*c.counts + 6*d.counts + e.counts
	const mask = uint32(len(profileNumbers) - 1)
	s := &t.slices[int(profileNumbers[codes&mask])*t.width+int(profileNumbers[codes>>16&mask])]
	pair := a.digits*uint64(s.strides[0]) + b.digits*uint64(s.strides[1]) + c.digits*uint64(s.strides[2]) +
		d.digits*uint64(s.strides[3]) + e.digits*uint64(s.strides[4])
	return score(t.scores[s.start+lesserHalf(pair)])
}

// scoreOf looks up a position with either side to move.
func (set *tableSet) scoreOf(p game.Position) score {
	switch {
	case p.Mover() == 0:
		return blocked
	case p.Side() == game.White:
		return set.score(p.Mover().Flip(), p.Other().Flip())
	}
	return set.score(p.Mover(), p.Other())
}

// install cuts the content of a file into the table of m and that of its colour swap.
func (set *tableSet) install(m material, scores []byte) {
	for _, side := range m.sides() {
		l := side.layout()
		set[side.mover][side.other] = table{l, scores[:l.size]}
		scores = scores[l.size:]
	}
}

// sides returns the materials that share m's file.
func (m material) sides() []material {
	if m.mover == m.other {
		return []material{m}
	}
	return []material{m, {m.other, m.mover}}
}

// entries returns the number of scores in m's file.
func (m material) entries() (n int64) {
	for _, side := range m.sides() {
		n += side.layout().size
	}
	return n
}

// filesUpTo returns a material for each file of a whole set, each after those it depends on.
func filesUpTo(pieces int) (list []material) {
	for n := MinTablePieces; n <= pieces; n++ {
		for other := 1; 2*other <= n; other++ {
			list = append(list, material{n - other, other})
		}
	}
	return list
}
