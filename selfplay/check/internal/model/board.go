package model

import (
	"slices"
	"strings"

	"alquerque/game"
)

// board is a position under rules that may have a bug. It shares no move generation with package game.
type board struct {
	bugs         Bugs
	pieces       [2]game.Points
	crowned      game.Points
	side         game.Side
	quiet, limit int
	// wentRight and wentLeft hold the pieces whose last move was such a step, if that bars the way back.
	wentRight, wentLeft game.Points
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

func (b *board) has(bug Bug) bool { return b.bugs.has(bug) }

func newBoard(p game.Position, bugs Bugs) board {
	isStart := p == game.Start()
	if bugs.has(StartMirrored) && isStart {
		p = p.Mirror()
	}
	b := board{bugs: bugs, pieces: [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}, side: p.Side(), quiet: p.Quiet(), limit: p.Rules().Limit()}
	for _, bug := range bugs {
		switch {
		case bug == RanksReversed && !isStart:
			b.pieces = [2]game.Points{b.pieces[0].Flip(), b.pieces[1].Flip()}
		case bug == AlwaysBlack:
			b.side = game.Black
		case bug == WhiteFirst && isStart:
			b.side = game.White
		case bug == FenCountIgnored:
			b.quiet = 0
		case bug == Limit80:
			b.limit *= 2
		case bug == Limit41:
			b.limit++
		case bug == Limit39:
			b.limit--
		case bug == OptionIgnored:
			b.limit += game.DefaultQuietLimit - p.Rules().Limit()
		}
	}
	return b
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
		if !b.has(FrozenOnFarRank) || !b.farRank().Has(at) {
			list = b.hops(list, move{hops: true}.then(at), way{})
		}
		if b.has(LongestOfEachPiece) {
			list = list[:before+len(longest(list[before:]))]
		}
		if len(list) > before {
			jumpers |= at.Set()
			if b.has(FirstPieceOnly) {
				break
			}
		}
	}
	if b.has(LongestOnly) {
		list = longest(list)
	}
	if b.has(MergesPaths) {
		all := slices.Clone(list)
		list = slices.DeleteFunc(list, func(m move) bool {
			return all[slices.IndexFunc(all, func(o move) bool { return b.play(o) == b.play(m) })] != m
		})
	}
	for at := range b.own().All() {
		if jumpers == 0 || b.has(CaptureOptional) || b.has(OtherPiecesMayStep) && !jumpers.Has(at) {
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
	if b.farRank().Has(at) && !b.has(StepsOnFarRank) && !b.crowned.Has(at) {
		return list
	}
	free := ^(b.own() | b.enemy())
	if b.has(StepsOntoEnemy) {
		free = ^b.own()
	}
	for _, w := range waysFrom(at, b.has(StepsOnAnyDiagonal)) {
		mayGoBack := b.crowned.Has(at) || b.has(StepsBackward) || b.has(StepsDiagonallyBackward) && w.isDiagonal()
		lacks := b.has(NoStepForward) && w.right == 0 || b.has(NoStepSideways) && w.up == 0 || b.has(NoDiagonalStep) && w.isDiagonal()
		to := w.from(at, 1, b.has(StepsRoundTheEdge)) & free
		returns := w == way{-1, 0} && b.wentRight.Has(at) || w == way{1, 0} && b.wentLeft.Has(at)
		if to == 0 || lacks || returns || w.up == -b.forward() && !mayGoBack {
			continue
		}
		list = append(list, move{}.then(at).then(to.First()))
		if beyond := w.from(at, 2, false) & free; b.has(StepsTwoPoints) && beyond != 0 {
			list = append(list, move{}.then(at).then(beyond.First()))
		}
	}
	return list
}

// hops appends the captures that go on from m, whose last hop went one way.
func (b *board) hops(list []move, m move, last way) []move {
	victims, free := b.enemy()&^m.taken, ^(b.own()|b.enemy())|m.taken|m.from().Set()
	if b.has(HopsTwice) && m.length < 7 {
		victims = b.enemy()
	}
	if b.has(HopsOwnPieces) {
		victims |= b.own() &^ m.taken
	}
	if b.has(LandsOnEnemy) {
		free |= b.enemy()
	}
	if b.has(OriginOccupied) {
		free &^= m.from().Set()
	}
	if b.has(SingleHops) && m.length > 1 {
		victims = 0
	}
	before, wraps := len(list), b.has(HopsRoundTheEdge)
	for _, w := range waysFrom(m.to(), b.has(HopsOnAnyDiagonal)) {
		over := w.from(m.to(), 1, wraps) & victims
		if over == 0 || m.length == len(m.points) || w == (way{-last.right, -last.up}) {
			continue
		}
		lacks := b.has(NoCaptureBackward) && w.up == -b.forward() || b.has(NoDiagonalCapture) && w.isDiagonal() ||
			b.has(StraightChains) && m.length > 1 && w != last
		if to := w.from(m.to(), 2, wraps) & free; to != 0 && !lacks {
			next := m.then(to.First())
			next.taken |= over
			list = b.hops(list, next, w)
		}
	}
	if m.length > 1 && (len(list) == before || b.has(MayStopEarly)) {
		list = append(list, m)
	}
	return list
}

func (b board) play(m move) board {
	from, to := m.from().Set(), m.to().Set()
	if !b.has(VictimsStay) {
		b.pieces[b.side.Opponent()] &^= m.taken | to
	}
	b.pieces[b.side] = b.own()&^from | to
	if b.has(Promotes) && (b.crowned&from != 0 || b.farRank()&to != 0) {
		b.crowned |= to
	}
	b.crowned &= b.own() | b.enemy()
	b.wentRight, b.wentLeft = b.wentRight&^(from|to), b.wentLeft&^(from|to)
	if b.has(NoStepBack) && to == from<<1 {
		b.wentRight |= to
	} else if b.has(NoStepBack) && to == from>>1 {
		b.wentLeft |= to
	}
	if !m.hops {
		b.quiet++
	} else if !b.has(NoReset) {
		b.quiet = 0
	}
	b.side = b.side.Opponent()
	return b
}
