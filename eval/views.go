package eval

import (
	"math/bits"

	"alquerque/game"
)

// views holds a set of points twice, so that one operation serves both sides:
//
//	bits  0-28  the board as the mover sees it, heading up
//	bits 32-60  the board as the other side sees it, heading up
type views uint64

const (
	secondView = 32
	both       = 1 | 1<<secondView

	up             = 6
	board          = views(game.Board) * both
	crossings      = views(game.Crossings) * both
	firstRank      = views(0b11111) * both
	farRank        = firstRank << (4 * up)
	centre         = views(1<<14) * both
	innerCrossings = views(1<<7|1<<9|1<<19|1<<21) * both
	edges          = views(0b10001_010001_010001_010001_010001) * both
)

// viewsOf returns the viewer's own pieces and its enemy's, in both views.
func viewsOf(p game.Position) (mine, theirs views) {
	black, white := p.Pieces(game.Black), p.Pieces(game.White)
	turn := secondView * int(p.Side()) // White's view comes first when White moves
	return views(bits.RotateLeft64(uint64(black)|uint64(white.Flip())<<secondView, turn)),
		views(bits.RotateLeft64(uint64(white)|uint64(black.Flip())<<secondView, turn))
}

// first returns the mover's view.
func (v views) first() game.Points { return game.Points(v) }

// lead counts the points in the mover's view less those in the other's.
func (v views) lead() int32 {
	// With the second view inverted, one count serves for both.
	return int32(bits.OnesCount64(uint64(v^(1<<secondView-1)<<secondView))) - secondView
}

// ahead returns the points one step forward or diagonally forward.
func (v views) ahead() views {
	next := v << up
	slanting := next &^ crossings
	return next | slanting<<1 | slanting>>1
}

// ranksBelow returns every rank that lies below some point of v.
func (v views) ranksBelow() views {
	const spareBits, lower = board << 1 &^ board, board &^ farRank
	occupied := (v + board) & spareBits // a rank with a point carries into its spare bit
	below := (occupied - occupied>>game.Size) >> up & lower
	below |= below >> up & lower
	below |= below >> up & lower
	return below | below>>up&lower
}

// exposed returns the points where a piece would have an enemy on one side and
// an empty point on the other.
func exposed(enemies, empty views) views {
	along := func(by uint) views { return enemies<<by&(empty>>by) | enemies>>by&(empty<<by) }
	const inner = board &^ (firstRank | farRank)
	return along(1) | inner&(along(up)|crossings&(along(up-1)|along(up+1)))
}

// hopOrigins returns the points from which an enemy can be hopped.
func hopOrigins(enemies, empty views) views {
	along := func(victims views, by uint) views { return (victims&(empty>>by))>>by | (victims&(empty<<by))<<by }
	inner := enemies &^ (firstRank | farRank)
	return along(enemies, 1) | along(inner, up) | along(inner&crossings, up-1) | along(inner&crossings, up+1)
}
