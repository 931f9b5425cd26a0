package openings

import (
	"fmt"
	"strings"

	"alquerque/game"
)

// Kind says which positions make an opening. In every kind, the mover has no
// capture and at least two moves.
type Kind string

const (
	// Varied openings have at least 12 pieces, and a lead of at most one. Nothing
	// is searched, so they cost microseconds.
	Varied Kind = "varied"
	// Level openings have at least 14 pieces and equal material, which a search
	// of six plies finds that both sides keep.
	Level Kind = "level"
	// Unbalanced openings have at least 14 pieces, and a search of four plies
	// finds one side a piece up.
	Unbalanced Kind = "unbalanced"
	// ForMatches is the kind that tells two bots apart in the fewest games.
	ForMatches = Level
)

// recipe says how far to walk from the start at random, and where to stop.
type recipe struct {
	kind                          Kind
	help                          string
	minPlies, maxPlies, minPieces int
	accepts                       func(*judge, game.Position) bool
}

// A dataset names its book by kind, so a recipe must never change.
var recipes = []recipe{
	{Level, "14 or more pieces; material is equal and stays so for six plies", 8, 24, 14, isLevel},
	{Unbalanced, "14 or more pieces; one side is a piece up after four plies", 8, 24, 14, isUnbalanced},
	{Varied, "12 or more pieces and a lead of at most one, not searched", 6, 24, 12, isClose},
}

func isLevel(j *judge, p game.Position) bool { return lead(p) == 0 && j.balance(p, 6, -1, 1) == 0 }

func isUnbalanced(j *judge, p game.Position) bool {
	balance := j.balance(p, 4, -2, 2)
	return balance == 1 || balance == -1
}

func isClose(_ *judge, p game.Position) bool { return lead(p) <= 1 }

func lead(p game.Position) int {
	difference := p.Mover().Count() - p.Other().Count()
	return max(difference, -difference)
}

// Kinds lists the names of the kinds, with commas between.
func Kinds() string {
	var names []string
	for _, r := range recipes {
		names = append(names, string(r.kind))
	}
	return strings.Join(names, ", ")
}

// KindReference describes each kind on a line, as text for a terminal.
func KindReference() string {
	var lines []string
	for _, r := range recipes {
		lines = append(lines, fmt.Sprintf("  %-11s %s", r.kind, r.help))
	}
	return strings.Join(lines, "\n")
}

// judge is a plain alpha-beta search that counts material. It is apart from the
// bots' search and weights, so that improving those changes no book.
type judge struct{ stack []game.Move }

// balance returns the mover's lead in pieces after depth plies and any captures
// then pending, held within low and high. Forced moves cost no depth.
func (j *judge) balance(p game.Position, depth, low, high int) int {
	if depth <= 0 && p.Jumpers() == 0 && p.CanMove() {
		return min(max(p.Mover().Count()-p.Other().Count(), low), high)
	}
	first := len(j.stack)
	j.stack = p.AppendMoves(j.stack)
	moves := j.stack[first:]
	if len(moves) == 0 && p.CanMove() {
		low = max(low, 0) // drawn by the quiet limit
	}
	if len(moves) > 1 {
		depth--
	}
	for _, m := range moves {
		low = max(low, -j.balance(p.Play(m), depth, -high, -low))
		if low >= high {
			break
		}
	}
	j.stack = j.stack[:first]
	return min(low, high)
}
