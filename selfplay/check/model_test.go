package check

import (
	"slices"
	"strings"

	"alquerque/game"
)

// board is a position under rules that may have a bug. It shares no move generation with package game.
type board struct {
	bug          bug
	pieces       [2]game.Points
	crowned      game.Points
	side         game.Side
	quiet, limit int
}

type move struct {
	points [14]game.Point
	length int
	hops   bool
	taken  game.Points
}

func (m move) from() game.Point { return m.points[0] }
func (m move) to() game.Point   { return m.points[m.length-1] }

func (m move) then(to game.Point) move {
	m.points[m.length] = to
	m.length++
	return m
}

func (m move) String() string {
	var texts []string
	for _, at := range m.points[:m.length] {
		texts = append(texts, at.String())
	}
	if m.hops {
		return strings.Join(texts, "x")
	}
	return strings.Join(texts, "-")
}

func newBoard(p game.Position, b bug) board {
	if b == startMirrored && p == game.Start() {
		p = p.Mirror()
	}
	at := board{bug: b, pieces: [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}, side: p.Side(), quiet: p.Quiet(), limit: p.Rules().Limit()}
	switch {
	case b == ranksReversed && p != game.Start():
		at.pieces = [2]game.Points{at.pieces[0].Flip(), at.pieces[1].Flip()}
	case b == alwaysBlack:
		at.side = game.Black
	case b == whiteFirst && p == game.Start():
		at.side = game.White
	case b == fenCountIgnored:
		at.quiet = 0
	case b == limit80:
		at.limit *= 2
	case b == limit41:
		at.limit++
	case b == limit39:
		at.limit--
	case b == optionIgnored:
		at.limit = game.DefaultQuietLimit
	}
	return at
}

type way struct{ right, up int }

var ways = []way{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

func (w way) isDiagonal() bool { return w.right != 0 && w.up != 0 }

// from returns the point so many steps away, as a set that is empty off the board.
func (w way) from(at game.Point, steps int, wraps bool) game.Points {
	file, rank := at.File()+w.right*steps, at.Rank()+w.up*steps
	if index := 5*rank + file; wraps && index >= 0 {
		file, rank = index%5, index/5
	}
	if file < 0 || file > 4 || rank < 0 || rank > 4 {
		return 0
	}
	return game.PointAt(file, rank).Set()
}

func waysFrom(at game.Point, anyDiagonal bool) []way {
	if (at.File()+at.Rank())%2 == 0 || anyDiagonal {
		return ways
	}
	return ways[:4]
}

func (b *board) own() game.Points     { return b.pieces[b.side] }
func (b *board) enemy() game.Points   { return b.pieces[b.side.Opponent()] }
func (b *board) forward() int         { return 1 - 2*int(b.side) }
func (b *board) farRank() game.Points { return game.Rank(4 * int(b.side.Opponent())) }

// moves appends what the mover may play, whatever the quiet count.
func (b *board) moves(list []move) []move {
	var jumpers game.Points
	for at := range b.own().All() {
		before := len(list)
		if b.bug != frozenOnFarRank || !b.farRank().Has(at) {
			list = b.hops(list, move{hops: true}.then(at), way{})
		}
		if b.bug == longestOfEachPiece {
			list = list[:before+len(longest(list[before:]))]
		}
		if len(list) > before {
			jumpers |= at.Set()
			if b.bug == firstPieceOnly {
				break
			}
		}
	}
	switch b.bug {
	case longestOnly:
		list = longest(list)
	case mergesPaths:
		all := slices.Clone(list)
		list = slices.DeleteFunc(list, func(m move) bool {
			return all[slices.IndexFunc(all, func(o move) bool { return b.play(o) == b.play(m) })] != m
		})
	}
	for at := range b.own().All() {
		if jumpers == 0 || b.bug == captureOptional || b.bug == otherPiecesMayStep && !jumpers.Has(at) {
			list = b.steps(list, at)
		}
	}
	return list
}

func longest(list []move) []move {
	most := 0
	for _, m := range list {
		most = max(most, m.length)
	}
	return slices.DeleteFunc(list, func(m move) bool { return m.length < most })
}

func (b *board) steps(list []move, at game.Point) []move {
	if b.farRank().Has(at) && b.bug != stepsOnFarRank && !b.crowned.Has(at) {
		return list
	}
	free := ^(b.own() | b.enemy())
	if b.bug == stepsOntoEnemy {
		free = ^b.own()
	}
	for _, w := range waysFrom(at, b.bug == stepsOnAnyDiagonal) {
		mayGoBack := b.crowned.Has(at) || b.bug == stepsBackward || b.bug == stepsDiagonallyBackward && w.isDiagonal()
		lacks := b.bug == noStepForward && w.right == 0 || b.bug == noStepSideways && w.up == 0 || b.bug == noDiagonalStep && w.isDiagonal()
		to := w.from(at, 1, b.bug == stepsRoundTheEdge) & free
		if to == 0 || lacks || w.up == -b.forward() && !mayGoBack {
			continue
		}
		list = append(list, move{}.then(at).then(to.First()))
		if beyond := w.from(at, 2, false) & free; b.bug == stepsTwoPoints && beyond != 0 {
			list = append(list, move{}.then(at).then(beyond.First()))
		}
	}
	return list
}

// hops appends the captures that go on from m, whose last hop went one way.
func (b *board) hops(list []move, m move, last way) []move {
	victims, free := b.enemy()&^m.taken, ^(b.own()|b.enemy())|m.taken|m.from().Set()
	switch {
	case b.bug == hopsOwnPieces:
		victims |= b.own() &^ m.taken
	case b.bug == hopsTwice && m.length < 7:
		victims = b.enemy()
	case b.bug == landsOnEnemy:
		free |= b.enemy()
	case b.bug == originOccupied:
		free &^= m.from().Set()
	case b.bug == singleHops && m.length > 1:
		victims = 0
	}
	before, wraps := len(list), b.bug == hopsRoundTheEdge
	for _, w := range waysFrom(m.to(), b.bug == hopsOnAnyDiagonal) {
		over := w.from(m.to(), 1, wraps) & victims
		if over == 0 || m.length == len(m.points) || w == (way{-last.right, -last.up}) {
			continue
		}
		lacks := b.bug == noCaptureBackward && w.up == -b.forward() || b.bug == noDiagonalCapture && w.isDiagonal() ||
			b.bug == straightChains && m.length > 1 && w != last
		if to := w.from(m.to(), 2, wraps) & free; to != 0 && !lacks {
			next := m.then(to.First())
			next.taken |= over
			list = b.hops(list, next, w)
		}
	}
	if m.length > 1 && (len(list) == before || b.bug == mayStopEarly) {
		list = append(list, m)
	}
	return list
}

func (b board) play(m move) board {
	from, to := m.from().Set(), m.to().Set()
	if b.bug != victimsStay {
		b.pieces[b.side.Opponent()] &^= m.taken | to
	}
	b.pieces[b.side] = b.own()&^from | to
	if b.bug == promotes && (b.crowned&from != 0 || b.farRank()&to != 0) {
		b.crowned |= to
	}
	b.crowned &= b.own() | b.enemy()
	if !m.hops {
		b.quiet++
	} else if b.bug != noReset {
		b.quiet = 0
	}
	b.side = b.side.Opponent()
	return b
}

// follow plays a game's moves, and returns those that the bot then chooses from.
// A strict bot looks each move up among its own, and is lost if one is not there.
func follow(q question, with bug, strict bool) (b board, choices []move) {
	b = newBoard(q.Start, with)
	seen := map[board]int{}
	place := func(b board) board { b.quiet = 0; return b }
	for _, played := range q.Moves {
		if with == movesIgnored {
			break
		}
		m := move{hops: played.IsCapture(), taken: played.Taken()}
		for _, at := range played.Path() {
			m = m.then(at)
		}
		if strict && !slices.Contains(b.moves(nil), m) {
			return b, nil
		}
		seen[place(b)]++
		if b = b.play(m); !m.hops && (with == movesUncounted || with == onlyBlackCounted && b.side == game.Black) {
			b.quiet--
		}
	}
	crowded := q.Position.PieceCount() > 14 && len(q.Moves) > 6
	if b.quiet >= b.limit || with == thirdTimeEnds && seen[place(b)] >= 2 || with == failsOnFullBoard && crowded {
		return b, nil
	}
	return b, slices.DeleteFunc(b.moves(nil), func(m move) bool { return with == repeatIllegal && seen[place(b.play(m))] > 0 })
}

// written returns a move as the bot sends it.
func (b *board) written(m move) string {
	switch b.bug {
	case writesNoMark:
		return m.from().String() + m.to().String()
	case writesOnlyEnds:
		return move{hops: m.hops}.then(m.from()).then(m.to()).String()
	}
	return m.String()
}

// asLegal returns what a referee makes of a move.
func (b *board) asLegal(m move, p game.Position) (legal game.Move, ok bool) {
	if b.bug == writesOnlyEnds && m.length > 2 {
		legal, err := p.ParseMove(b.written(m))
		return legal, err == nil
	}
	var scratch [32]game.Move
	for _, legal := range p.AppendMoves(scratch[:0]) {
		if legal.From() == m.from() && legal.To() == m.to() && legal.Taken() == m.taken && (m.length == 2 || slices.Equal(legal.Path(), m.points[:m.length])) {
			return legal, true
		}
	}
	return legal, false
}
