package game

import (
	"bytes"
	"cmp"
)

// MoveNumbers is how many values [Move.Number] has.
const MoveNumbers = Size * Size * 3 * 3

// Number returns the move's place in a policy's output, which never changes: the index
// into an array of the shape [5][5][3][3] by the origin's file and rank, then by left,
// neither or right, then by down, neither or up. Only the first hop of a capture counts,
// so chains that begin alike share a number. No other legal moves of a position do.
func (m Move) Number() int {
	next := m.to
	if m.IsCapture() {
		next = Point(m.order >> (5 * (m.taken.Count() - 1)) & 31)
	}
	file, rank := m.from.File(), m.from.Rank()
	return 9*(Size*file+rank) + 3*(next.File()-file+1) + next.Rank() - rank + 1
}

// Compare orders the legal moves of a position alphabetically, which is also by
// [Move.Number]. Stored visit counts are in this order.
func (m Move) Compare(other Move) int {
	if order := cmp.Compare(m.Number(), other.Number()); order != 0 {
		return order
	}
	var a, b [3*MaxPieces + 2]byte
	return bytes.Compare(m.appendName(a[:0]), other.appendName(b[:0]))
}
