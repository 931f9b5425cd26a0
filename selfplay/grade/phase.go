package grade

import "fmt"

// Phase is a stage of the game, by the pieces of both sides together.
type Phase struct {
	Name      string `json:"phase"`
	MinPieces int    `json:"min_pieces"`
	MaxPieces int    `json:"max_pieces"`
}

var phases = [...]Phase{{"opening", 17, 24}, {"middlegame", 9, 16}, {"endgame", 1, 8}}

// Phases returns the stages in the order of play. Grades, suites and reports all use them.
func Phases() [3]Phase { return phases }

// Has reports whether a position with this many pieces is in the phase.
func (p Phase) Has(pieces int) bool { return p.MinPieces <= pieces && pieces <= p.MaxPieces }

func (p Phase) String() string {
	if p.MinPieces == 1 {
		return fmt.Sprintf("%s (up to %d pieces)", p.Name, p.MaxPieces)
	}
	return fmt.Sprintf("%s (%d-%d pieces)", p.Name, p.MinPieces, p.MaxPieces)
}
