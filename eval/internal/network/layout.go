// Package network is the learned part of the evaluation: tables over overlapping
// groups of points, whose rows are summed and passed through one hidden layer.
// docs/reference/weights.md gives the arithmetic.
package network

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"alquerque/game"
)

// The sizes of a network. A board and its mirror image each fill one half of a
// layer with the same weights, so the two get the same score.
const (
	// Width is the length of a table's row, and Half that of each of its halves.
	Width = 128
	Half  = Width / 2
	// Units is the number of hidden units, each of which has a mirror twin.
	Units = 32
	// Phases is the number of hidden layers. The piece count picks one.
	Phases = 4

	// MaxLookups bounds the rows that a position reads.
	MaxLookups = 2 * (maxGroups + 2)

	maxGroups      = 14
	maxGroupPoints = 7
	sideCounts     = game.MaxPieces + 1
	materialRows   = sideCounts * sideCounts
	stepsRows      = 17
)

// Phase returns which hidden layer serves a number of pieces.
func Phase(pieces int) int { return int(phases[pieces&31]) }

var phases = [32]uint8{7: 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3}

// Lookups holds the rows that a position reads. Even entries belong to the board
// and odd ones to its mirror image.
type Lookups [MaxLookups]uint16

// words is Lookups as whole words, which add up four entries at a time.
type words [MaxLookups / 4]uint64

func (w *words) lookups() *Lookups { return (*Lookups)(unsafe.Pointer(w)) }

// Layout says which row of the tables stands for what.
type Layout struct {
	groups [][]game.Point
	starts []int // each table's first row, and then the number of rows
	*rowShares
}

// rowShares gives each lookup as its table's first row, plus a share for each rank of
// the mover's pieces, plus twice the share for each rank of the other side's. It holds
// no pointer, so the allocator lines it up with the processor's cache.
type rowShares struct {
	firstRows words
	shares    [game.Size][1 << game.Size]words
}

// DefaultGroups are the groups of a new network. With their mirror images they
// are every upright block of six points, and the flat blocks at the sides.
var DefaultGroups = []string{
	"a1 b1 c1 a2 b2 c2", "a2 b2 c2 a3 b3 c3", "a3 b3 c3 a4 b4 c4", "a4 b4 c4 a5 b5 c5",
	"a1 b1 a2 b2 a3 b3", "a2 b2 a3 b3 a4 b4", "a3 b3 a4 b4 a5 b5",
	"b1 c1 b2 c2 b3 c3", "b2 c2 b3 c3 b4 c4", "b3 c3 b4 c4 b5 c5",
}

// NewLayout reads groups such as "a1 b1 c1".
func NewLayout(groups []string) (*Layout, error) {
	if len(groups) == 0 || len(groups) > maxGroups {
		return nil, fmt.Errorf("there are %d groups (accepted: 1 to %d)", len(groups), maxGroups)
	}
	l := &Layout{starts: []int{0, materialRows, materialRows + stepsRows}, rowShares: new(rowShares)}
	for _, text := range groups {
		var group []game.Point
		for name := range strings.FieldsSeq(text) {
			at, err := game.ParsePoint(name)
			if err != nil || slices.Contains(group, at) || len(group) == maxGroupPoints {
				return nil, fmt.Errorf("the group %.60q is not a list of up to %d different points", text, maxGroupPoints)
			}
			group = append(group, at)
		}
		l.add(group)
	}
	return l, nil
}

func (l *Layout) add(group []game.Point) {
	lookup, start := l.Lookups(), l.Rows()
	place := 1
	for _, at := range group {
		for view, file := range [2]int{at.File(), game.Size - 1 - at.File()} {
			for pieces := range l.shares[at.Rank()] {
				l.shares[at.Rank()][pieces].lookups()[lookup+view] += uint16(pieces >> file & 1 * place)
			}
		}
		place *= 3
	}
	l.firstRows.lookups()[lookup], l.firstRows.lookups()[lookup+1] = uint16(start), uint16(start)
	l.groups, l.starts = append(l.groups, group), append(l.starts, start+place)
}

// Tables returns the number of tables: material, steps left, and one for each group.
func (l *Layout) Tables() int { return len(l.starts) - 1 }

// Table returns a table's range of rows, and its group if it has one.
func (l *Layout) Table(i int) (start, end int, group []game.Point) {
	if first := l.Tables() - len(l.groups); i >= first {
		group = l.groups[i-first]
	}
	return l.starts[i], l.starts[i+1], group
}

// Rows returns the number of rows of all tables together.
func (l *Layout) Rows() int { return l.starts[l.Tables()] }

// Lookups returns how many rows a position reads.
func (l *Layout) Lookups() int { return 2 * l.Tables() }

// Groups returns what NewLayout was given.
func (l *Layout) Groups() (groups []string) {
	for _, group := range l.groups {
		groups = append(groups, strings.Trim(fmt.Sprint(group), "[]"))
	}
	return groups
}

// Look finds the rows for a board on which the mover heads up.
func (l *Layout) Look(rows *Lookups, own, other game.Points, stepsLeft int) {
	material := uint16(min(own.Count(), game.MaxPieces)*sideCounts + min(other.Count(), game.MaxPieces))
	steps := uint16(materialRows + max(0, min((stepsLeft+1)/2, stepsRows-1)))
	if hasLookVectors {
		lookVectors(l.rowShares, rows, own, other)
	} else {
		lookWords(l.rowShares, rows, own, other)
	}
	rows[0], rows[1], rows[2], rows[3] = material, material, steps, steps
}

// lookWords finds the rows of the groups.
func lookWords(l *rowShares, rows *Lookups, own, other game.Points) {
	first := &l.firstRows
	w1, w2, w3, w4, w5, w6, w7 := first[1], first[2], first[3], first[4], first[5], first[6], first[7]
	for rank := range l.shares {
		a, b := &l.shares[rank][own&31], &l.shares[rank][other&31]
		w1, w2, w3, w4 = w1+a[1]+2*b[1], w2+a[2]+2*b[2], w3+a[3]+2*b[3], w4+a[4]+2*b[4]
		w5, w6, w7 = w5+a[5]+2*b[5], w6+a[6]+2*b[6], w7+a[7]+2*b[7]
		own, other = own>>6, other>>6
	}
	sums := (*words)(unsafe.Pointer(rows))
	sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7] = w1, w2, w3, w4, w5, w6, w7
}
