package page

import (
	"fmt"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/analysis"
)

// Annotated returns an analysed game, opened where it turned.
func Annotated(g analysis.Game) Replay {
	replay := Replay{Start: g.Start, Moves: g.Moves(), Remarks: map[int]Remark{}, Shown: g.Turn + 1}
	for i, ply := range g.Plies {
		replay.Remarks[i] = Remark{Mark: string(ply.Mark), Text: ply.Comment}
	}
	return replay
}

// GameTitle names a game's players and its result.
func GameTitle(g *datasets.Game) string {
	player := func(side game.Side) string {
		if name := g.Player(side); name != "" && name != format.Side(side) {
			return fmt.Sprintf("%s (%s)", name, format.Side(side))
		}
		return format.Side(side)
	}
	return fmt.Sprintf("%s against %s: %s", player(game.Black), player(game.White), format.Outcome(g.Result, g.Ending))
}
