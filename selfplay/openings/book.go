// Package openings supplies the positions that games start from. Games from the
// start position alone would repeat: its first five plies can go only 27 ways.
package openings

import (
	"iter"

	"alquerque/game"
)

// Opening is a position, and the moves that lead to it if they are known.
type Opening struct {
	Start game.Position
	Moves []game.Move
}

// Position returns the position that the players take over.
func (o Opening) Position() game.Position {
	p := o.Start
	for _, m := range o.Moves {
		p = p.Play(m)
	}
	return p
}

// Book is a sequence of openings that is the same each time it is read. It is
// safe for concurrent use.
type Book struct {
	name      string
	generated bool
	titles    int
	// round yields distinct openings. A generated book has others in each round.
	round func(n uint64) iter.Seq[Opening]
}

// String identifies the book's content, for a dataset's manifest.
func (b *Book) String() string { return b.name }

// All yields openings until they run out, none twice. Mirror images and colour
// swaps count as the same opening.
func (b *Book) All() iter.Seq[Opening] { return b.round(0) }

// Endless yields openings for ever, in bounded memory. They are distinct within
// a round of 65,536, or of the whole book if it is shorter.
func (b *Book) Endless() iter.Seq[Opening] {
	const roundSize = 1 << 16
	return func(yield func(Opening) bool) {
		for n := uint64(0); ; n++ {
			count := 0
			for opening := range b.round(n) {
				if !yield(opening) {
					return
				}
				count++
				if count == roundSize && b.generated {
					break
				}
			}
			if count == 0 {
				return
			}
		}
	}
}
