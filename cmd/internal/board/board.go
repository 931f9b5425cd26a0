// Package board describes a board so fully that the page needs no rule of its own,
// and turns the points that a person picks into moves. It also holds what else the pages
// of serve and bundle share: the board's drawing, and how a bot becomes an opponent.
package board

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
)

// Point is a point that is written as "c3" in JSON.
type Point game.Point

func (p Point) String() string { return game.Point(p).String() }

// MarshalText returns the point's name.
func (p Point) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a point's name.
func (p *Point) UnmarshalText(text []byte) error {
	at, err := game.ParsePoint(string(text))
	*p = Point(at)
	return err
}

// Colour is a side, or empty for neither.
type Colour string

// The two sides.
const (
	Black Colour = "black"
	White Colour = "white"
)

// ColourOf returns the colour of a side.
func ColourOf(s game.Side) Colour { return [...]Colour{Black, White}[s] }

// Side returns the side of a colour, and Black for neither.
func (c Colour) Side() game.Side {
	if c == White {
		return game.White
	}
	return game.Black
}

// UnmarshalText reads a colour in any case.
func (c *Colour) UnmarshalText(text []byte) error {
	*c = Colour(strings.ToLower(string(text)))
	if *c != Black && *c != White && *c != "" {
		return fmt.Errorf("%.20q is not a side (accepted: black, white)", text)
	}
	return nil
}

// Board is a position, perhaps with a move partly entered.
type Board struct {
	// FEN is the position before the move that is being entered.
	FEN        string      `json:"fen"`
	Black      []Point     `json:"black"`
	White      []Point     `json:"white"`
	Side       Colour      `json:"side"`
	Quiet      int         `json:"quiet"`
	QuietLimit int         `json:"quiet_limit"`
	Result     game.Result `json:"result"`
	Ending     game.Ending `json:"ending,omitempty"`
	MustJump   bool        `json:"must_jump"`
	// Movable holds the pieces that may be picked, and Targets where the held one may go.
	Movable []Point `json:"movable"`
	Targets []Point `json:"targets"`
	// Path is the held piece's origin and its hops so far.
	Path []Point `json:"path"`
	// Last is the move that led here, or the hops so far.
	Last *Trail `json:"last,omitempty"`
}

// Trail is the way a piece went, and what it took in that order.
type Trail struct {
	Path  []Point `json:"path"`
	Taken []Point `json:"taken"`
}

// Of describes p, which the move last led to. That move may be zero.
func Of(p game.Position, last game.Move) Board {
	movable := entry{moves: p.Moves()}.choices()
	b := Board{
		FEN: p.String(), Black: listed(p.Pieces(game.Black)), White: listed(p.Pieces(game.White)),
		Side: ColourOf(p.Side()), Quiet: p.Quiet(), QuietLimit: p.Rules().Limit(),
		MustJump: movable&p.Jumpers() != 0, Movable: listed(movable), Targets: []Point{}, Path: []Point{},
	}
	b.Result, b.Ending = p.Outcome()
	if last != (game.Move{}) {
		b.Last = &Trail{points(last.Path()), []Point{}}
		if last.IsCapture() {
			b.Last.Taken = points(victims(last.Path()))
		}
	}
	return b
}

// victims returns the points that a chain of hops passes over.
func victims(path []game.Point) (taken []game.Point) {
	for i, to := range path[1:] {
		from := path[i]
		taken = append(taken, game.PointAt((from.File()+to.File())/2, (from.Rank()+to.Rank())/2))
	}
	return taken
}

func listed(set game.Points) []Point { return points(slices.Collect(set.All())) }

func points(path []game.Point) []Point {
	list := make([]Point, len(path))
	for i, at := range path {
		list[i] = Point(at)
	}
	return list
}
