package record

import (
	"fmt"
	"slices"

	"alquerque/game"
)

// CheckVisits reports counts that cannot be those of a search in p. None at all fit any position.
func CheckVisits(p game.Position, visits []int32) error {
	if len(visits) == 0 {
		return nil
	}
	var scratch [32]game.Move
	if legal := len(p.AppendMoves(scratch[:0])); len(visits) != legal {
		return fmt.Errorf("there are %d visit counts for the %d legal moves of %v", len(visits), legal, p)
	}
	if slices.Min(visits) < 0 || slices.Max(visits) == 0 {
		return fmt.Errorf("the visit counts of %v are negative or all zero", p)
	}
	return nil
}

// CloneVisits copies a game's lists into one block of memory. Empty lists become nil,
// and so does the whole if it has no count.
func CloneVisits(lists [][]int32) [][]int32 {
	counts := slices.Concat(lists...)
	if len(counts) == 0 {
		return nil
	}
	own := make([][]int32, len(lists))
	for ply, list := range lists {
		if n := len(list); n > 0 {
			own[ply], counts = counts[:n:n], counts[n:]
		}
	}
	return own
}
