package board

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
)

// Picked is the result of picking a point.
type Picked struct {
	// Board is the position after Move if there is one.
	Board Board     `json:"board"`
	Move  game.Move `json:"move,omitzero"`
	// Refusal says why the pick changed nothing.
	Refusal string `json:"refusal,omitempty"`
}

// Pick adds a point to the path entered so far. Before its first hop a held piece
// may be put down, by picking it again, or exchanged for another. What is allowed
// follows from p's legal moves alone.
func Pick(p game.Position, path []Point, point Point) (Picked, error) {
	e := entry{position: p, moves: p.Moves()}
	for _, at := range path {
		e = e.with(game.Point(at))
		if len(e.moves) == 0 || e.complete() {
			return Picked{}, fmt.Errorf("no legal move goes on from the path %v", path[:len(e.path)])
		}
	}
	at, from := game.Point(point), e
	if len(e.path) == 1 && p.Mover().Has(at) {
		from = entry{position: p, moves: p.Moves()}
		if at == e.path[0] {
			return Picked{Board: from.board()}, nil
		}
	}
	switch next := from.with(at); {
	case len(next.moves) == 0:
		return Picked{Board: e.board(), Refusal: from.whyNot(at)}, nil
	case next.complete():
		m := next.moves[0]
		return Picked{Board: Of(p.Play(m), m), Move: m}, nil
	default:
		return Picked{Board: next.board()}, nil
	}
}

// entry is a path, and the legal moves that begin with it.
type entry struct {
	position game.Position
	path     []game.Point
	moves    []game.Move
}

func (e entry) with(at game.Point) entry {
	next := entry{position: e.position, path: append(slices.Clip(e.path), at)}
	for _, m := range e.moves {
		if m.Path()[len(e.path)] == at {
			next.moves = append(next.moves, m)
		}
	}
	return next
}

// complete looks at one move only: a chain may not stop while it can go on, so no
// legal path begins another.
func (e entry) complete() bool { return len(e.moves[0].Path()) == len(e.path) }

func (e entry) held() game.Point { return e.path[len(e.path)-1] }

// choices returns the points that may be picked next.
func (e entry) choices() (set game.Points) {
	for _, m := range e.moves {
		set |= m.Path()[len(e.path)].Set()
	}
	return set
}

// pieces returns each side's pieces after the hops so far.
func (e entry) pieces() (sides [2]game.Points) {
	mover, other := e.position.Mover()&^e.path[0].Set()|e.held().Set(), e.position.Other()
	for _, victim := range victims(e.path) {
		other &^= victim.Set()
	}
	side := e.position.Side()
	sides[side], sides[side.Opponent()] = mover, other
	return sides
}

func (e entry) board() Board {
	b := Of(e.position, game.Move{})
	if len(e.path) == 0 {
		return b
	}
	pieces := e.pieces()
	b.Black, b.White = listed(pieces[game.Black]), listed(pieces[game.White])
	b.Path, b.Targets = points(e.path), listed(e.choices())
	if len(e.path) > 1 {
		b.Movable, b.Last = []Point{}, &Trail{b.Path, points(victims(e.path))}
	}
	return b
}

func (e entry) whyNot(at game.Point) string {
	switch {
	case len(e.moves) == 0:
		return "The game is over."
	case len(e.path) == 0:
		return e.whyNotPiece(at)
	case e.moves[0].IsCapture():
		return e.whyNotHop(at)
	}
	return e.whyNotStep(at)
}

func (e entry) whyNotPiece(at game.Point) string {
	p := e.position
	mover := [...]string{"Black", "White"}[p.Side()] // package format is too large for a bundle
	farRank := [...]int{game.Black: game.Size - 1, game.White: 0}[p.Side()]
	switch {
	case p.Empty().Has(at):
		return fmt.Sprintf("There is no piece on %v. First pick one of %s's marked pieces.", at, mover)
	case p.Other().Has(at):
		return fmt.Sprintf("The piece on %v is %v, and %s is to move.", at, p.Side().Opponent(), mover)
	case p.Jumpers() != 0:
		return fmt.Sprintf("A jump is waiting at %s, and a capture must be played.", either(p.Jumpers()))
	case at.Rank() == farRank:
		return fmt.Sprintf("The piece on %v is on its far rank, where it moves only to capture.", at)
	}
	return fmt.Sprintf("The piece on %v has no empty point ahead of it or beside it.", at)
}

func (e entry) whyNotHop(at game.Point) string {
	onward := either(e.choices())
	switch {
	case at != e.held() && slices.ContainsFunc(e.moves, func(m game.Move) bool { return slices.Contains(m.Path()[len(e.path):], at) }):
		return fmt.Sprintf("Enter the chain hop by hop: first land on %s.", onward)
	case len(e.path) > 1:
		return fmt.Sprintf("The piece on %v must go on hopping, to %s.", e.held(), onward)
	}
	return fmt.Sprintf("A capture must be played: the piece on %v can jump to %s.", e.held(), onward)
}

func (e entry) whyNotStep(at game.Point) string {
	switch {
	case !e.position.Empty().Has(at):
		return fmt.Sprintf("The point %v is occupied.", at)
	case !e.held().Neighbours().Has(at):
		return fmt.Sprintf("A step follows one line to the next point, and none leads from %v to %v.", e.held(), at)
	}
	return "A piece may not step backward. Only captures go in every direction."
}

// either names the points of a set, as in "a1, b2 or c3".
func either(set game.Points) string {
	var names []string
	for at := range set.All() {
		names = append(names, at.String())
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
