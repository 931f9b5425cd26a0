package format

import (
	"fmt"
	"strings"

	"alquerque/game"
)

// Board returns the board and its lines as text, with Black at the bottom.
func Board(p game.Position) string {
	var board strings.Builder
	for rank := game.Size - 1; rank >= 0; rank-- {
		points := make([]string, game.Size)
		for file := range points {
			switch at := game.PointAt(file, rank); {
			case p.Pieces(game.Black).Has(at):
				points[file] = "b"
			case p.Pieces(game.White).Has(at):
				points[file] = "w"
			default:
				points[file] = "."
			}
		}
		fmt.Fprintf(&board, "%d  %s\n", rank+1, strings.Join(points, " - "))
		if rank > 0 {
			fmt.Fprintf(&board, "   %s\n", [...]string{`| \ | / | \ | / |`, `| / | \ | / | \ |`}[rank%2])
		}
	}
	return board.String() + "   a   b   c   d   e\n"
}
