package game

import (
	"cmp"
	"fmt"
)

const (
	// DefaultQuietLimit is the number of quiet steps in a row, both sides'
	// together, that draws a game under the standard rules.
	DefaultQuietLimit = 40
	// MaxQuietLimit is the largest quiet limit supported.
	MaxQuietLimit = 200
	// MaxPieces is the most pieces a side can have.
	MaxPieces = 12
)

// Rules holds what may vary between runs. The zero value is the standard game.
type Rules struct {
	// QuietLimit is the number of quiet steps that draws; zero means DefaultQuietLimit.
	QuietLimit int `json:"quiet_limit"`
}

// Limit returns the quiet limit in force.
func (r Rules) Limit() int { return cmp.Or(r.QuietLimit, DefaultQuietLimit) }

// Validate reports a quiet limit that is out of range.
func (r Rules) Validate() error {
	if r.QuietLimit < 0 || r.QuietLimit > MaxQuietLimit {
		return fmt.Errorf("quiet limit %d is out of range (accepted: 1 to %d)", r.QuietLimit, MaxQuietLimit)
	}
	return nil
}

// Start returns the start position under r.
func (r Rules) Start() Position {
	black := Rank(0) | Rank(1) | PointAt(3, 2).Set() | PointAt(4, 2).Set()
	return r.Position(black, black.Flip().Mirror(), Black, 0)
}

// Position sets up a board without checking it: the sets must be disjoint, on
// the board and of at most MaxPieces each, and quiet must be within the limit.
func (r Rules) Position(black, white Points, toMove Side, quiet int) Position {
	if toMove == White {
		black, white = white, black
	}
	return Position{pairOf(black, white), state(toMove) | state(uint8(quiet))<<quietShift | state(uint8(r.Limit()))<<limitShift}
}

// Start returns the start position of the standard game.
func Start() Position { return Rules{}.Start() }

// Position is a board, the side to move, and the quiet steps made and allowed.
// Positions can be compared with ==.
type Position struct {
	// Two words pass through a search in registers. The mover's pieces are the low half.
	pieces pair
	state  state
}

// state holds a byte each for the side to move, the quiet steps made and their limit.
type state uint32

const (
	sideBit                state = 1
	quietShift, limitShift       = 8, 16
	quietBits              state = 0xFF << quietShift
)

// Side returns the side to move.
func (p Position) Side() Side { return Side(p.state) }

// Mover returns the pieces of the side to move.
func (p Position) Mover() Points { return Points(p.pieces) }

// Other returns the pieces of the side that waits.
func (p Position) Other() Points { return Points(p.pieces >> 32) }

// Pieces returns the pieces of a side.
func (p Position) Pieces(s Side) Points {
	if s == p.Side() {
		return p.Mover()
	}
	return p.Other()
}

// PieceCount returns the number of pieces of both sides together.
func (p Position) PieceCount() int { return p.pieces.count() }

// Lead returns how many more pieces the mover has than the other side.
func (p Position) Lead() int {
	// With the other side's half inverted, one count serves for both.
	return (p.pieces ^ pairOf(0, ^Points(0))).count() - 32
}

// Empty returns the points without a piece.
func (p Position) Empty() Points { return Board &^ (p.Mover() | p.Other()) }

// Quiet returns the number of quiet steps since the last capture.
func (p Position) Quiet() int { return int(uint8(p.state >> quietShift)) }

// StepsLeft returns how many more quiet steps draw the game.
func (p Position) StepsLeft() int { return p.limit() - p.Quiet() }

func (p Position) limit() int { return int(p.state >> limitShift) }

// Rules returns the rules that p is played under.
func (p Position) Rules() Rules { return Rules{QuietLimit: p.limit()} }

// WithQuiet returns p with another count of quiet steps, from 0 to the limit.
func (p Position) WithQuiet(steps int) Position {
	p.state = p.state&^quietBits | state(uint8(steps))<<quietShift
	return p
}

// Play returns the position after m, which must be legal in p.
func (p Position) Play(m Move) Position {
	next := p.state + 1<<quietShift
	if m.taken != 0 {
		next = p.state &^ quietBits
	}
	return Position{(p.pieces ^ pairOf(m.from.Set()^m.to.Set(), m.taken)).swapped(), next ^ sideBit}
}

// Key identifies the board and the side to move exactly. It leaves out the
// quiet count, and is not scrambled.
func (p Position) Key() uint64 {
	return uint64(p.state)<<63 | uint64(p.pieces)
}

// Mirror returns p with left and right swapped.
func (p Position) Mirror() Position {
	return Position{pairOf(p.Mover().Mirror(), p.Other().Mirror()), p.state}
}

// SwapColours returns the same game with the colours exchanged and the board
// upside down.
func (p Position) SwapColours() Position {
	return Position{pairOf(p.Mover().Flip(), p.Other().Flip()), p.state ^ sideBit}
}

// Canonical returns the one position, with Black to move, that stands for p,
// its mirror image and their colour swaps.
func (p Position) Canonical() Position {
	if p.Side() == White {
		p = p.SwapColours()
	}
	if mirror := p.Mirror(); mirror.Key() < p.Key() {
		return mirror
	}
	return p
}
