package analysis

import (
	"fmt"
	"strings"

	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/page"
)

// Replay returns the game for a page, opened where it turned.
func (g Game) Replay() page.Replay {
	replay := page.Replay{Start: g.Start, Moves: g.Moves(), Remarks: map[int]page.Remark{}, Shown: g.Turn + 1}
	for i, ply := range g.Plies {
		replay.Remarks[i] = page.Remark{Mark: string(ply.Mark), Text: ply.Comment}
	}
	return replay
}

// Annotations returns the game's marks, comments and better lines for PDN.
func (g Game) Annotations() []gamefile.Annotation {
	notes := make([]gamefile.Annotation, len(g.Plies))
	for i, ply := range g.Plies {
		notes[i] = gamefile.Annotation{Glyph: string(ply.Mark), Comment: ply.Comment}
		if i == g.Turn {
			notes[i].Comment += " This is the turning point."
		}
		if len(ply.Better) > 0 {
			notes[i].Variations = []gamefile.Variation{{Moves: ply.Better}}
		}
	}
	return notes
}

// Draw returns the board and its lines as text, with Black at the bottom.
func Draw(p game.Position) string {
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
