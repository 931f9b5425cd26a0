// Package openings supplies the positions that games start from. Games from the
// start position alone would repeat: its first five plies can go only 27 ways.
package openings

import (
	"context"
	"iter"
	"slices"

	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/solver"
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

// Shuffled returns the openings of a file in an order that depends on the seed. A
// generated book is in random order already, and is returned as it is.
func (b *Book) Shuffled(seed uint64) *Book {
	if b.generated {
		return b
	}
	// Stored runs resume in this order, so it must never change.
	list, random := slices.Collect(b.All()), rng.Source(rng.Mix(seed))
	for i := len(list) - 1; i > 0; i-- {
		j := random.IntN(i + 1)
		list[i], list[j] = list[j], list[i]
	}
	return &Book{name: b.name + ", shuffled", titles: b.titles, round: func(uint64) iter.Seq[Opening] { return slices.Values(list) }}
}

// Only returns the openings of b that keep accepts. The label says which, in the book's name.
func (b *Book) Only(label string, keep func(Opening) bool) *Book {
	round := func(n uint64) iter.Seq[Opening] {
		return func(yield func(Opening) bool) {
			for opening := range b.round(n) {
				if keep(opening) && !yield(opening) {
					return
				}
			}
		}
	}
	return &Book{name: b.name + ", " + label, generated: b.generated, round: round}
}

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

// SelectOptions says which openings to take from a book. The zero value takes all.
type SelectOptions struct {
	// Count is the most to take; zero sets no limit.
	Count int
	// Values, unless empty, lists the true values that the side to move may have.
	// Oracle says how they are proved.
	Values []solver.Value
	Oracle solver.OracleOptions
	// Progress, if set, is told the openings taken and Count.
	Progress progress.Func
}

// Select returns the first openings of b that fit, and the number that it left
// out because they could not be solved.
func (b *Book) Select(ctx context.Context, options SelectOptions) (selected []Opening, unsolved int, err error) {
	type candidate struct {
		opening Opening
		value   solver.Value
	}
	solve := func(ctx context.Context, oracle *solver.Oracle, opening Opening) candidate {
		if len(options.Values) == 0 {
			return candidate{opening: opening}
		}
		return candidate{opening, oracle.Value(ctx, opening.Position())}
	}
	if len(options.Values) == 0 {
		options.Oracle = solver.OracleOptions{Workers: 1}
	}
	for c, err := range solver.Map(ctx, options.Oracle, parallel.Jobs(b.All()), solve) {
		switch {
		case err != nil:
			return nil, 0, err
		case len(options.Values) == 0 || slices.Contains(options.Values, c.value):
			selected = append(selected, c.opening)
		case c.value == solver.Unknown:
			unsolved++
		}
		options.Progress.Report("openings", int64(len(selected)), int64(options.Count))
		if options.Count > 0 && len(selected) == options.Count {
			break
		}
	}
	return selected, unsolved, nil
}
