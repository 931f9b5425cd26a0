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
	secondHalf = views(1<<secondView-1) << secondView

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
	pieces := views(p.Mover()) | views(p.Other())<<secondView
	flipped := pieces.flip()
	// Only White sees the board flipped. This picks its half without a branch.
	whites := (pieces ^ flipped) & (secondHalf ^ -views(p.Side()))
	return pieces ^ whites, views(bits.RotateLeft64(uint64(flipped^whites), secondView))
}

// flip turns both views upside down.
func (v views) flip() views {
	const second, third = firstRank << up, firstRank << (2 * up)
	return v&firstRank<<24 | v>>24&firstRank | v&second<<12 | v>>12&second | v&third
}

// first returns the mover's view.
func (v views) first() game.Points { return game.Points(v) }

// lead counts the points in the mover's view less those in the other's.
func (v views) lead() int32 {
	// With the second view inverted, one count serves for both.
	return int32(bits.OnesCount64(uint64(v^secondHalf))) - secondView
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
