package model

import (
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/selfplay/check/internal/questions"
)

// board is a position under rules that may have a bug. It shares no move generation with package game.
type board struct {
	bug          Bug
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

func newBoard(p game.Position, b Bug) board {
	if b == StartMirrored && p == game.Start() {
		p = p.Mirror()
	}
	at := board{bug: b, pieces: [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}, side: p.Side(), quiet: p.Quiet(), limit: p.Rules().Limit()}
	switch {
	case b == RanksReversed && p != game.Start():
		at.pieces = [2]game.Points{at.pieces[0].Flip(), at.pieces[1].Flip()}
	case b == AlwaysBlack:
		at.side = game.Black
	case b == WhiteFirst && p == game.Start():
		at.side = game.White
	case b == FenCountIgnored:
		at.quiet = 0
	case b == Limit80:
		at.limit *= 2
	case b == Limit41:
		at.limit++
	case b == Limit39:
		at.limit--
	case b == OptionIgnored:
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
		if b.bug != FrozenOnFarRank || !b.farRank().Has(at) {
			list = b.hops(list, move{hops: true}.then(at), way{})
		}
		if b.bug == LongestOfEachPiece {
			list = list[:before+len(longest(list[before:]))]
		}
		if len(list) > before {
			jumpers |= at.Set()
			if b.bug == FirstPieceOnly {
				break
			}
		}
	}
	switch b.bug {
	case LongestOnly:
		list = longest(list)
	case MergesPaths:
		all := slices.Clone(list)
		list = slices.DeleteFunc(list, func(m move) bool {
			return all[slices.IndexFunc(all, func(o move) bool { return b.play(o) == b.play(m) })] != m
		})
	}
	for at := range b.own().All() {
		if jumpers == 0 || b.bug == CaptureOptional || b.bug == OtherPiecesMayStep && !jumpers.Has(at) {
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
	if b.farRank().Has(at) && b.bug != StepsOnFarRank && !b.crowned.Has(at) {
		return list
	}
	free := ^(b.own() | b.enemy())
	if b.bug == StepsOntoEnemy {
		free = ^b.own()
	}
	for _, w := range waysFrom(at, b.bug == StepsOnAnyDiagonal) {
		mayGoBack := b.crowned.Has(at) || b.bug == StepsBackward || b.bug == StepsDiagonallyBackward && w.isDiagonal()
		lacks := b.bug == NoStepForward && w.right == 0 || b.bug == NoStepSideways && w.up == 0 || b.bug == NoDiagonalStep && w.isDiagonal()
		to := w.from(at, 1, b.bug == StepsRoundTheEdge) & free
		if to == 0 || lacks || w.up == -b.forward() && !mayGoBack {
			continue
		}
		list = append(list, move{}.then(at).then(to.First()))
		if beyond := w.from(at, 2, false) & free; b.bug == StepsTwoPoints && beyond != 0 {
			list = append(list, move{}.then(at).then(beyond.First()))
		}
	}
	return list
}

// hops appends the captures that go on from m, whose last hop went one way.
func (b *board) hops(list []move, m move, last way) []move {
	victims, free := b.enemy()&^m.taken, ^(b.own()|b.enemy())|m.taken|m.from().Set()
	switch {
	case b.bug == HopsOwnPieces:
		victims |= b.own() &^ m.taken
	case b.bug == HopsTwice && m.length < 7:
		victims = b.enemy()
	case b.bug == LandsOnEnemy:
		free |= b.enemy()
	case b.bug == OriginOccupied:
		free &^= m.from().Set()
	case b.bug == SingleHops && m.length > 1:
		victims = 0
	}
	before, wraps := len(list), b.bug == HopsRoundTheEdge
	for _, w := range waysFrom(m.to(), b.bug == HopsOnAnyDiagonal) {
		over := w.from(m.to(), 1, wraps) & victims
		if over == 0 || m.length == len(m.points) || w == (way{-last.right, -last.up}) {
			continue
		}
		lacks := b.bug == NoCaptureBackward && w.up == -b.forward() || b.bug == NoDiagonalCapture && w.isDiagonal() ||
			b.bug == StraightChains && m.length > 1 && w != last
		if to := w.from(m.to(), 2, wraps) & free; to != 0 && !lacks {
			next := m.then(to.First())
			next.taken |= over
			list = b.hops(list, next, w)
		}
	}
	if m.length > 1 && (len(list) == before || b.bug == MayStopEarly) {
		list = append(list, m)
	}
	return list
}

func (b board) play(m move) board {
	from, to := m.from().Set(), m.to().Set()
	if b.bug != VictimsStay {
		b.pieces[b.side.Opponent()] &^= m.taken | to
	}
	b.pieces[b.side] = b.own()&^from | to
	if b.bug == Promotes && (b.crowned&from != 0 || b.farRank()&to != 0) {
		b.crowned |= to
	}
	b.crowned &= b.own() | b.enemy()
	if !m.hops {
		b.quiet++
	} else if b.bug != NoReset {
		b.quiet = 0
	}
	b.side = b.side.Opponent()
	return b
}

// follow plays a game's moves, and returns those that the bot then chooses from.
// A strict bot looks each move up among its own, and is lost if one is not there.
func follow(q questions.Question, with Bug, strict bool) (b board, choices []move) {
	b = newBoard(q.Start, with)
	seen := map[board]int{}
	place := func(b board) board { b.quiet = 0; return b }
	for _, played := range q.Moves {
		if with == MovesIgnored {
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
		if b = b.play(m); !m.hops && (with == MovesUncounted || with == OnlyBlackCounted && b.side == game.Black) {
			b.quiet--
		}
	}
	crowded := q.Position.PieceCount() > 14 && len(q.Moves) > 6
	if b.quiet >= b.limit || with == ThirdTimeEnds && seen[place(b)] >= 2 || with == FailsOnFullBoard && crowded {
		return b, nil
	}
	return b, slices.DeleteFunc(b.moves(nil), func(m move) bool { return with == RepeatIllegal && seen[place(b.play(m))] > 0 })
}

// written returns a move as the bot sends it.
func (b *board) written(m move) string {
	switch b.bug {
	case WritesNoMark:
		return m.from().String() + m.to().String()
	case WritesOnlyEnds:
		return move{hops: m.hops}.then(m.from()).then(m.to()).String()
	}
	return m.String()
}

// asLegal returns what a referee makes of a move.
func (b *board) asLegal(m move, p game.Position) (legal game.Move, ok bool) {
	if b.bug == WritesOnlyEnds && m.length > 2 {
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

// perft does not look at the quiet count, as many a correct engine's does not.
func (b board) perft(depth int) (count uint64) {
	if depth == 0 {
		return 1
	}
	for _, m := range b.moves(nil) {
		count += b.play(m).perft(depth - 1)
	}
	return count
}

// Shows reports whether a bot with the bug may answer with no legal move.
func Shows(q questions.Question, with Bug, strict bool) bool {
	b, choices := follow(q, with, strict)
	return len(choices) == 0 || slices.ContainsFunc(choices, func(m move) bool {
		_, ok := b.asLegal(m, q.Position)
		return !ok
	})
}

// CausesIn lists the other checks whose bugs can show in a question.
func CausesIn(q questions.Question, name string) (causes []string) {
	for b := StartMirrored; b < BugCount; b++ {
		if Breaks[b] != name && !slices.Contains(causes, Breaks[b]) && Shows(q, b, true) {
			causes = append(causes, Breaks[b])
		}
	}
	return causes
}
