package format

import (
	"fmt"
	"strings"

	"alquerque/game"
)

// Side returns "Black" or "White".
func Side(side game.Side) string { return [...]string{"Black", "White"}[side] }

// MoveNumber returns "7." for Black's seventh move and "7..." for White's, in a
// game that began at start. Plies count from zero.
func MoveNumber(start game.Position, ply int) string {
	ply += int(start.Side())
	return fmt.Sprint(ply/2+1, [...]string{".", "..."}[ply%2])
}

// Notation numbers the moves of a game that began at start, from a ply on:
// "1... c4xc2 2. c1xc3".
func Notation(start game.Position, from int, moves []game.Move) string {
	var words []string
	for i, m := range moves {
		word := m.String()
		if i == 0 || (from+i+int(start.Side()))%2 == 0 {
			word = MoveNumber(start, from+i) + " " + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// Outcome writes a result and its cause: "White wins (blocked)".
func Outcome(result game.Result, ending game.Ending) string {
	text := [...]string{game.Unfinished: "unfinished", game.BlackWins: "Black wins", game.WhiteWins: "White wins", game.Draw: "drawn"}[result]
	if ending != "" {
		text += " (" + string(ending) + ")"
	}
	return text
}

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
