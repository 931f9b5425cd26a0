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
	maxLead                       int
	// accepts is nil if nothing is searched.
	accepts func(*judge, game.Position) bool
}

// A dataset names its book by kind, so a recipe must never change.
var recipes = []recipe{
	{Level, "14 or more pieces; material is equal and stays so for six plies", 8, 24, 14, 0, isLevel},
	{Unbalanced, "14 or more pieces; one side is a piece up after four plies", 8, 24, 14, 1, isUnbalanced},
	{Varied, "12 or more pieces and a lead of at most one, not searched", 6, 24, 12, 1, nil},
}

func isLevel(j *judge, p game.Position) bool { return j.leadIs(p, 6, 0) }

func isUnbalanced(j *judge, p game.Position) bool {
	return j.leadIs(p, 4, 1) || j.leadIs(p, 4, -1)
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
