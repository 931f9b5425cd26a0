package model

import (
	"slices"

	"alquerque/game"
	"alquerque/selfplay/check/internal/questions"
)

// follow plays a game's moves, and returns those that the bot then chooses from.
// A strict bot looks each move up among its own, and is lost if one is not there.
func follow(q questions.Question, with Bugs, strict bool) (b board, choices []move) {
	b = newBoard(q.Start, with)
	seen := map[board]int{}
	place := func(b board) board { b.quiet, b.wentRight, b.wentLeft = 0, 0, 0; return b }
	for _, played := range q.Moves {
		if with.has(MovesIgnored) {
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
		if b = b.play(m); !m.hops && (with.has(MovesUncounted) || with.has(OnlyBlackCounted) && b.side == game.Black) {
			b.quiet--
		}
	}
	crowded := q.Position.PieceCount() > 14 && len(q.Moves) > 6
	if b.quiet >= b.limit || with.has(ThirdTimeEnds) && seen[place(b)] >= 2 || with.has(FailsOnFullBoard) && crowded {
		return b, nil
	}
	return b, slices.DeleteFunc(b.moves(nil), func(m move) bool { return with.has(RepeatIllegal) && seen[place(b.play(m))] > 0 })
}

// written returns a move as the bot sends it.
func (b *board) written(m move) string {
	switch {
	case b.has(WritesNoMark):
		return m.from().String() + m.to().String()
	case b.has(WritesOnlyEnds):
		return move{hops: m.hops}.then(m.from()).then(m.to()).String()
	}
	return m.String()
}

// asLegal returns what a referee makes of a move.
func (b *board) asLegal(m move, p game.Position) (legal game.Move, ok bool) {
	if b.has(WritesOnlyEnds) && m.length > 2 {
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
	b, choices := follow(q, Bugs{with}, strict)
	return len(choices) == 0 || slices.ContainsFunc(choices, func(m move) bool {
		_, ok := b.asLegal(m, q.Position)
		return !ok
	})
}

// OthersShown counts the other checks whose bugs can show in a question.
func OthersShown(q questions.Question, name string) int {
	var others []string
	for b := StartMirrored; b < BugCount; b++ {
		if Breaks[b] != name && !slices.Contains(others, Breaks[b]) && Shows(q, b, true) {
			others = append(others, Breaks[b])
		}
	}
	return len(others)
}
