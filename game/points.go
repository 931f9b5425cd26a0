package game

import (
	"fmt"
	"iter"
	"math/bits"
)

// Point is an intersection of the board, numbered 6*rank + file from zero.
type Point uint8

// Points is a set of points, one bit each. Every rank is followed by a spare
// bit, so a shift that leaves the board sideways lands on no point:
//
//	5 | 24 25 26 27 28  .
//	4 | 18 19 20 21 22  .
//	3 | 12 13 14 15 16  .
//	2 |  6  7  8  9 10  .
//	1 |  0  1  2  3  4  .
//	     a  b  c  d  e
type Points uint32

// Size is the number of files and of ranks.
const Size = 5

const (
	// Board holds all 25 points.
	Board Points = 0b11111_011111_011111_011111_011111
	// Crossings holds the points that have diagonal lines.
	Crossings Points = 0b10101_001010_010101_001010_010101

	firstRank Points = 0b11111
	firstFile Points = 0b1_000001_000001_000001_000001
)

// Distances between neighbouring points along each kind of line.
const (
	alongRank    = 1
	alongFalling = 5
	alongFile    = 6
	alongRising  = 7
)

// PointAt returns the point on a file and rank, both counted from zero.
func PointAt(file, rank int) Point { return Point(alongFile*rank + file) }

// ParsePoint reads a point such as "c3", in either case.
func ParsePoint(text string) (Point, error) {
	if len(text) == 2 {
		if p, ok := pointOf(text[0], text[1]); ok {
			return p, nil
		}
	}
	return 0, fmt.Errorf("%s is not a point: points run from a1 to e5", excerpt(text))
}

func pointOf(letter, digit byte) (Point, bool) {
	file, rank := (letter|0x20)-'a', digit-'1'
	return PointAt(int(file), int(rank)), file < Size && rank < Size
}

// File returns the file of p, from 0 for a to 4 for e.
func (p Point) File() int { return int(p) % alongFile }

// Rank returns the rank of p, from 0 for rank 1 to 4 for rank 5.
func (p Point) Rank() int { return int(p) / alongFile }

// Set returns the set that holds only p.
func (p Point) Set() Points { return 1 << (p & 31) }

func (p Point) String() string { return string(p.appendName(nil)) }

func (p Point) appendName(b []byte) []byte {
	return append(b, 'a'+byte(p.File()), '1'+byte(p.Rank()))
}

// Rank returns the points of a rank, counted from zero.
func Rank(rank int) Points { return firstRank << (alongFile * uint(rank) & 31) }

// File returns the points of a file, counted from zero.
func File(file int) Points { return firstFile << (uint(file) & 31) }

// Count returns the number of points in s.
func (s Points) Count() int { return bits.OnesCount32(uint32(s)) }

// Has reports whether s holds p.
func (s Points) Has(p Point) bool { return s&p.Set() != 0 }

// First returns the lowest point of s, which must not be empty.
func (s Points) First() Point { return Point(bits.TrailingZeros32(uint32(s))) }

// All yields the points of s from a1 to e5.
func (s Points) All() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for rest := s; rest != 0 && yield(rest.First()); rest &= rest - 1 {
		}
	}
}

// Flip turns s upside down: rank 1 becomes rank 5.
func (s Points) Flip() Points {
	const second, third = firstRank << alongFile, firstRank << (2 * alongFile)
	return s&firstRank<<24 | s>>24 | s&second<<12 | s>>12&second | s&third
}

// Mirror swaps left and right: file a becomes file e.
func (s Points) Mirror() Points {
	const second, third = firstFile << 1, firstFile << 2
	return s&firstFile<<4 | s>>4&firstFile | s&second<<2 | s>>2&second | s&third
}

func (s Points) several() bool { return s&(s-1) != 0 }

// shifted moves every point by a signed distance. No caller moves a point past
// either end of the word, so a rotation does it without a branch.
func (s Points) shifted(by int) Points { return Points(bits.RotateLeft32(uint32(s), by)) }

// pair holds two sets of points, one in each half.
type pair uint64

func pairOf(low, high Points) pair { return pair(low) | pair(high)<<32 }

func (p pair) count() int { return bits.OnesCount64(uint64(p)) }

func (p pair) swapped() pair { return pair(bits.RotateLeft64(uint64(p), 32)) }
